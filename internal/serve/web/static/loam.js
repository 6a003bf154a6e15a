// Show dates in the browser's time zone, search as you type, and move among the results by keyboard.
// The pages work without this.
const form = document.getElementById("search");
let pending, timer;

// The server needs the zone to know which day "yesterday" is. With no cookie, it goes by UTC.
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
const keepForSeconds = zone === "UTC" ? 0 : 365 * 24 * 60 * 60;
document.cookie = `loam_zone=${zone}; path=/; SameSite=Lax; max-age=${keepForSeconds}`;

function showLocalTimes(root) {
  for (const element of root.querySelectorAll("time")) {
    const time = new Date(element.dateTime);
    const month = time.toLocaleString("en-US", { month: "short" });
    element.textContent = `${time.getDate()} ${month} ${time.getFullYear()}`;
    if (element.className === "moment") {
      element.textContent += ", " + time.toLocaleTimeString("en-GB", { hour: "2-digit", minute: "2-digit", timeZoneName: "short" });
    }
  }
}
showLocalTimes(document);

async function search() {
  const fields = [...new FormData(form)].filter(([, value]) => value !== "");
  const address = fields.length ? "/?" + new URLSearchParams(fields) : "/";
  pending?.abort();
  pending = new AbortController();
  const { signal } = pending;
  const slow = setTimeout(showSearching, 250, true); // a quick search does not flicker
  try {
    const response = await fetch(address, { signal });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const results = page.getElementById("results");
    if (!results) return location.assign(address); // signed out, or refused
    showLocalTimes(results);
    document.getElementById("results").replaceChildren(...results.childNodes);
    document.title = page.title;
    history.replaceState(null, "", address);
  } catch (error) {
    if (error.name !== "AbortError") document.getElementById("results").textContent = "The server cannot be reached.";
  } finally {
    clearTimeout(slow);
    if (!signal.aborted) showSearching(false);
  }
}

function showSearching(isSearching) {
  document.getElementById("searching").textContent = isSearching ? "Searching…" : "";
  document.getElementById("results").ariaBusy = isSearching ? "true" : null;
}

// A field for a scope suggests those that exist. They are fetched when it is first used.
async function suggestScopes({ target: field }) {
  const response = await fetch("/scopes").catch(() => null);
  if (!response?.ok) return; // the field works without them
  const scopes = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("scopes");
  document.getElementById("scopes")?.remove();
  document.body.append(scopes);
  field.setAttribute("list", "scopes");
}
for (const field of document.querySelectorAll("input[name=scope]")) {
  field.addEventListener("focus", suggestScopes, { once: true });
}

form?.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(search, 120);
});
form?.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("input")) {
    event.preventDefault();
    search();
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.ctrlKey && !event.metaKey && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    return form ? form.q.select() : location.assign("/");
  }
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const stops = form && step ? [form.q, ...document.querySelectorAll("#results a.text")] : [];
  if (stops.includes(event.target)) {
    event.preventDefault();
    stops[stops.indexOf(event.target) + step]?.focus();
  }
});
