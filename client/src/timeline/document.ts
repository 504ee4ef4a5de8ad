/** The page's fixed skeleton. Nothing from a trace is ever put into HTML: the script sets it as text. */
export function timelineDocument(folder: string, allowedSource: string): string {
  const policy = `default-src 'none'; script-src ${allowedSource}; style-src ${allowedSource}`;
  return `<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="${policy}">
  <title>Unwinds</title>
  <link rel="stylesheet" href="${folder}/timeline-style.css">
</head>
<body>
  <p id="idle">Replay a trace or record a program to see its unwinds here.</p>
  <main hidden>
    <section id="run">
      <header>
        <input id="filter" type="search" spellcheck="false" aria-label="Filter"
          placeholder="Filter, such as: type:std::exception and not store.cpp:12">
        <span id="status" role="status"></span>
        <button id="zoom-out" aria-label="Zoom out" title="Zoom out (-)">−</button>
        <button id="zoom-in" aria-label="Zoom in" title="Zoom in (+)">+</button>
        <button id="zoom-fit" title="Show the whole run (0)">Fit</button>
      </header>
      <p id="gaps" hidden></p>
      <div id="scroller">
        <svg id="lanes" tabindex="0" role="listbox" aria-orientation="horizontal"
          aria-label="Unwinds in time. The arrow keys choose one, and Enter goes to it."></svg>
        <table aria-label="Groups of unwinds">
          <thead><tr><th class="count">Count</th><th>What</th><th>Thrown at</th><th>Landed</th></tr></thead>
          <tbody id="groups"></tbody>
        </table>
      </div>
    </section>
    <section id="picture" aria-label="The chosen unwind"></section>
  </main>
  <script src="${folder}/timeline.js"></script>
</body>
</html>`;
}
