//! The demo's stream server. It serves the site, and streams from a simulated model or a real one.

mod chat;
mod delivery;
mod failure;
mod guard;
mod options;
mod secret;
mod simulated;
mod socket;
mod upstream;

use axum::Router;
use axum::extract::State;
use axum::http::{HeaderValue, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use options::{Options, USAGE};
use serde_json::json;
use std::process::ExitCode;
use std::sync::Arc;
use tower_http::services::ServeDir;
use upstream::Dialect;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let mut arguments = pico_args::Arguments::from_env();
    if arguments.contains(["-h", "--help"]) {
        print!("{USAGE}");
        return ExitCode::SUCCESS;
    }
    let served = async { serve(Options::parse(arguments)?).await };
    if let Err(message) = served.await {
        eprintln!("streamgauge-server: {message}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

async fn serve(options: Options) -> Result<(), String> {
    let Options { host, port, .. } = &options;
    let listener = tokio::net::TcpListener::bind((host.as_str(), *port))
        .await
        .map_err(|error| format!("cannot listen on {host} port {port}: {error}. Try another --port."))?;
    let address = listener.local_addr().map_err(|error| error.to_string())?;
    match &options.upstream {
        Some(upstream) => eprintln!("Relaying {} from {}.", upstream.model, upstream.address()),
        None => eprintln!("The model is simulated. For a real one, add --upstream URL --model NAME."),
    }
    if options.upstream.is_some() && !address.ip().is_loopback() {
        eprintln!("Anyone who can reach {address} can use that model.");
    }
    println!("http://{address}/");

    // Nagle's algorithm would be one more buffer in the path.
    let listener = listener.tap_io(|socket| drop(socket.set_nodelay(true)));
    axum::serve(listener, router(options)).await.map_err(|error| error.to_string())
}

fn router(options: Options) -> Router {
    let mut router = Router::new()
        .route("/backend.json", get(describe))
        .route(Dialect::OpenAi.path(), post(chat::open_ai))
        .route(Dialect::Ollama.path(), post(chat::ollama))
        .route(streamgauge_simulation::socket::PATH, get(socket::open))
        .route(streamgauge_simulation::MODERATION_PATH, get(simulated::moderate));
    if let Some(site) = &options.site {
        router = router.fallback_service(ServeDir::new(site));
    }
    router.layer(axum::middleware::map_response(common_headers)).with_state(Arc::new(options))
}

/// Tells the page that it has a server. The static site holds a file of the same name that says it has none.
async fn describe(State(options): State<Arc<Options>>) -> impl IntoResponse {
    let upstream = options.upstream.as_ref();
    let upstream = upstream.map(|real| json!({ "model": real.model, "path": real.dialect.path() }));
    (
        [(header::CONTENT_TYPE, "application/json")],
        json!({ "server": true, "upstream": upstream }).to_string(),
    )
}

async fn common_headers(mut response: Response) -> Response {
    let headers = response.headers_mut();
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-cache"));
    // A browser that sniffs the type holds the first bytes.
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    // Another site could frame the chat and trick a click on Send.
    headers.insert(header::X_FRAME_OPTIONS, HeaderValue::from_static("SAMEORIGIN"));
    response
}
