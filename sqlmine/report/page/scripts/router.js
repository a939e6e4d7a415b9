// The URL's fragment is the page's only state: #view?name=value.

let renderRoute;

export function readRoute() {
  const [name, ...query] = location.hash.slice(1).split("?");
  return { name, parameters: new URLSearchParams(query.join("?")) };
}

export function buildHash(name, parameters) {
  const query = new URLSearchParams(parameters).toString();
  return query ? `#${name}?${query}` : `#${name}`;
}

// Changes the state within a view, which keeps the focus and the scroll position.
export function updateRoute(name, parameters, { replace = false } = {}) {
  const hash = buildHash(name, parameters);
  if (hash === location.hash) return;
  history[replace ? "replaceState" : "pushState"]({ isVisited: true }, "", hash);
  renderRoute();
}

// `renderers` maps a view's id to a function of the URL's parameters.
export function startRouter(renderers) {
  const scrollPositions = new Map();
  const baseTitle = document.title;

  renderRoute = () => {
    const { name, parameters } = readRoute();
    const named = document.getElementById(name);
    const target = named?.closest(".view") ? named : document.querySelector(".view");
    const view = target.closest(".view");
    for (const each of document.querySelectorAll(".view")) each.hidden = each !== view;
    for (const link of document.querySelectorAll("nav a")) {
      link.ariaCurrent = link.hash === `#${view.id}` ? "page" : null;
    }
    renderers[view.id]?.(parameters);
    document.title = `${view.querySelector("h2").textContent} · ${baseTitle}`;
    return target;
  };

  history.scrollRestoration = "manual";
  addEventListener("hashchange", ({ oldURL, newURL }) => {
    scrollPositions.set(oldURL, scrollY);
    const target = renderRoute();
    target.querySelector("h2")?.focus({ preventScroll: true });
    if (history.state?.isVisited) scrollTo(0, scrollPositions.get(newURL) ?? scrollY);
    else if (target.matches(".view")) scrollTo(0, 0);
    else target.scrollIntoView();
    history.replaceState({ isVisited: true }, "");
  });
  history.replaceState({ isVisited: true }, "");
  renderRoute();
}
