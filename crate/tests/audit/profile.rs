use streamgauge::audit::{Blame, Node, Profile};

/// Each stack is its functions from the outermost, as `name` or `name file`, with the time in the innermost.
fn blame(stacks: &[(&[&str], f64)]) -> Blame {
    let mut nodes = Vec::new();
    for (stack, ms) in stacks {
        for (depth, function) in stack.iter().enumerate() {
            let (name, file) = function.split_once(' ').unwrap_or((function, ""));
            nodes.push(Node {
                parent: (depth > 0).then(|| nodes.len() - 1),
                ms: if depth + 1 == stack.len() { *ms } else { 0.0 },
                name: name.into(),
                file: file.into(),
                line: 1,
                is_mapped: true,
                is_injected: name == "injected",
            });
        }
    }
    Profile { nodes, cpu_ms: 1000.0, layout_ms: 250.0, ..Profile::default() }.blame()
}

const REACT: &str = "render node_modules/react-dom/cjs/client.js";

#[test]
fn a_component_is_charged_with_what_it_calls_and_the_read_loop_is_not() {
    let blame = blame(&[
        (&["read src/stream.js", REACT, "Avatar src/Avatar.jsx", "hue src/colour.js", "now"], 600.0),
        (
            &[
                "read src/stream.js",
                REACT,
                "Message src/Message.jsx",
                "parse node_modules/marked/lib/marked.js",
                "exec",
            ],
            300.0,
        ),
        (&["read src/stream.js", REACT, "Tiny src/Tiny.jsx"], 5.0),
        (&["read src/stream.js", "injected"], 95.0),
        (&["(idle)"], 9000.0),
    ]);
    let code = Vec::from_iter(blame.code.iter().map(|it| (it.name.as_str(), it.ms)));
    assert_eq!(code, [("Avatar", 600.0), ("hue", 600.0), ("Message", 300.0)]);
    assert_eq!(
        Vec::from_iter(blame.libraries.iter().map(|it| (it.name.as_str(), it.ms))),
        [("marked", 300.0)]
    );
    assert_eq!((blame.busy_ms, blame.style_and_layout_share), (1000.0, Some(0.25)));
}

#[test]
fn recursion_is_charged_once() {
    assert_eq!(blame(&[(&["walk src/tree.js"; 4], 100.0)]).code[0].ms, 100.0);
}

#[test]
fn a_library_is_named_however_it_is_served() {
    for (file, name) in [
        ("node_modules/.pnpm/@shikijs+core@3.1.0/node_modules/@shikijs/core/dist/index.mjs", "@shikijs/core"),
        ("node_modules/streamdown/node_modules/marked/lib/marked.js", "marked"),
        ("http://localhost:5173/node_modules/.vite/deps/react-markdown.js", "react-markdown"),
        ("https://cdn.example/npm/katex@0.16.9/dist/katex.min.js", "katex"),
        ("https://cdn.example/@lit/task@1.0.0", "@lit/task"),
    ] {
        let blame = blame(&[(&[&format!("work {file}")], 100.0)]);
        assert_eq!((blame.libraries[0].name.as_str(), blame.code.len()), (name, 0));
    }
}
