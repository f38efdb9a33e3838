// Keeps the page current without a reload, so that its scroll position and its log stay.
const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

async function get(url) {
  const address = new URL(url, location.href);
  address.username = address.password = "";
  const response = await fetch(address).catch(() => null);
  document.getElementById("offline").hidden = Boolean(response?.ok);
  return response?.ok ? response : null;
}

async function refresh() {
  for (;;) {
    await pause(3);
    if (document.hidden || !getSelection().isCollapsed) continue;
    const text = await (await get(location.href))?.text().catch(() => null);
    const fresh = text && new DOMParser().parseFromString(text, "text/html").getElementById("live");
    const shown = document.getElementById("live");
    if (fresh && !fresh.isEqualNode(shown)) shown.replaceWith(fresh);
  }
}

async function follow(log) {
  for (let after = 0; ; await pause(1)) {
    const news = await (await get(`${log.dataset.url}?after=${after}`))?.json().catch(() => null);
    if (!news) continue;
    const atEnd = log.scrollTop + log.clientHeight >= log.scrollHeight - 4;
    if (news.lines.length) log.append(news.lines.join("\n") + "\n");
    if (atEnd) log.scrollTop = log.scrollHeight;
    if (!news.active) return;
    after = news.last;
  }
}

refresh();
document.querySelectorAll("#log").forEach(follow);
