// The host's rules are important, since a page's own would otherwise win over them.
export default `
:host {
  all: initial !important;
  position: fixed !important;
  right: var(--streamgauge-right, 12px) !important;
  bottom: var(--streamgauge-bottom, 12px) !important;
  z-index: 2147483647 !important;
}
* { box-sizing: border-box; margin: 0; }
aside {
  max-width: calc(100vw - 24px);
  max-height: calc(100vh - 24px);
  overflow: auto;
  border: 1px solid #394356;
  border-radius: 10px;
  background: #171c26;
  box-shadow: 0 6px 24px #0004;
  color: #e9ecf2;
  color-scheme: dark;
  direction: ltr;
  font: 12px/1.5 system-ui, sans-serif;
  font-variant-numeric: tabular-nums;
  overflow-wrap: anywhere;
}
details[open] { width: 272px; max-width: 100%; }
summary { padding: 8px 12px; outline-offset: -3px; font-weight: 600; cursor: pointer; touch-action: none; user-select: none; }
summary span { float: right; margin-left: 12px; color: #a0aabb; }
summary [data-tone=good], .screen dd { color: #3fd0b4; }
summary [data-tone=warn], b { color: #f5a742; }
summary [data-tone=bad] { color: #ff8f87; }
dl, p, footer { padding: 8px 12px; border-top: 1px solid #2a3241; }
p { white-space: pre-line; }
p:empty, dl div[hidden] { display: none; }
dl div, footer { display: flex; align-items: center; gap: 6px; }
dt, footer span { flex: 1; color: #a0aabb; }
dd { font-weight: 600; }
.headline { margin-bottom: 4px; }
.headline dt { color: inherit; font-weight: 600; }
.headline dd { font-size: 20px; line-height: 1.3; }
button { padding: 3px 8px; border: 1px solid #6b7689; border-radius: 6px; background: none; }
button { color: inherit; font: inherit; cursor: pointer; }
button:disabled { opacity: 0.45; cursor: default; }
`;
