# Wave's server holds the page's socket, and calls the app on a second port. It ends when the app does.
installed=$(dirname "$(command -v python)")/..
app_port=$(python -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
setpriv --pdeathsig KILL "$installed/waved" -listen "127.0.0.1:$PORT" -web-dir "$installed/www" &
export H2O_WAVE_ADDRESS=http://127.0.0.1:$PORT H2O_WAVE_APP_ADDRESS=http://127.0.0.1:$app_port
exec uvicorn app:main --port "$app_port"
