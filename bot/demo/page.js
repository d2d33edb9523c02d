// Appended to SimCord's app.js, whose names it uses.

// Keeps the page at the bottom, as Discord does, until the visitor scrolls up.
// SimCord goes by the position alone, so it takes a picture that loads at the wrong moment for a scroll up.
const bottom = (() => {
  const view = ui.timeline;
  const reached = () => view.scrollHeight - view.scrollTop - view.clientHeight < 2; // the sizes are rounded
  const sizes = () => `${view.scrollHeight} ${view.clientHeight}`;
  let pinned = true;
  let last = { top: 0, sizes: "" };

  // Returns to the bottom if the page is pinned there, whatever has moved it.
  function keep() {
    if (pinned) {
      ui.newMessages.hidden = true;
      view.scrollTop = view.scrollHeight;
      timeline.begin(); // notes the new position now, or SimCord would put the old one back
    }
    last = { top: view.scrollTop, sizes: sizes() };
  }

  // The same, unless it was the visitor who moved it. A move that comes with a new size is the browser's.
  function check() {
    if (reached()) pinned = true;
    else if (view.scrollTop < last.top && sizes() === last.sizes) pinned = false;
    keep();
  }

  function go() {
    pinned = true;
    keep();
  }

  function leaveFor(element) {
    element.scrollIntoView({ block: "nearest" });
    pinned = reached();
    timeline.begin();
  }

  const resizes = new ResizeObserver(check);
  resizes.observe(ui.messageList);
  resizes.observe(view);
  view.addEventListener("scroll", check, { capture: true, passive: true }); // before SimCord's listener
  ui.newMessages.addEventListener("click", go);
  view.addEventListener("click", ({ target }) => {
    const button = target.closest("button.component-button");
    if (!button) return;
    // Only if the button stays in view, or a token flipped on a short screen would never be seen.
    const below = ui.messageList.getBoundingClientRect().bottom - button.getBoundingClientRect().top;
    if (below <= view.clientHeight) go();
  }, true);
  return { keep, check, go, leaveFor };
})();

// Tells whether this state answers what the visitor has just typed, or their click with a new message.
function answersTheVisitor(snapshot) {
  const kind = state.pendingAction?.kind;
  if (kind === "run_command" || kind === "send_message") return true;
  const newest = ({ timeline }) => BigInt(timeline.at(-1) ?? 0);
  return kind === "click" && newest(snapshot) > newest(state.snapshot);
}

// Resolves once the page shows the newest state, pictures and all, without waiting for the next poll.
// One runs at a time, since each cancels any read under way.
let catchingUp = Promise.resolve();
const catchUp = () => (catchingUp = catchingUp.then(readAndDraw, readAndDraw));

async function readAndDraw() {
  const giveUp = performance.now() + 30_000;
  const patiently = async (done) => {
    while (!(await done())) {
      if (performance.now() > giveUp) throw new Error("The page did not catch up");
      await new Promise(requestAnimationFrame);
    }
  };
  await patiently(() => state.contextId && !state.pendingAction);
  await patiently(() => { session.invalidate(); return session.readState(); });
  await patiently(() => state.ready && [...ui.messageList.querySelectorAll("img")].every((img) => img.complete));
}

async function goTo(place, message) {
  await request("/api/action", "POST", { kind: "go", place });
  await catchUp();
  const linked = message && ui.messageList.querySelector(`[data-message-id="${message}"]`);
  if (linked) bottom.leaveFor(linked);
}

const tabs = Object.assign(document.createElement("nav"), { id: "places" });
const alreadySeen = new Set();
document.querySelector(".channel-header").prepend(tabs);
tabs.parentElement.classList.add("with-places");

function showPlaces({ places, channelId }) {
  // Tabs are updated in place, since one that is replaced under a finger loses the tap.
  for (const tab of [...tabs.children]) if (!places.some(({ id }) => id === tab.dataset.place)) tab.remove();
  for (const { id, name, nameWithNews, contents } of places) {
    let tab = tabs.querySelector(`[data-place="${id}"]`);
    if (!tab) {
      tab = tabs.appendChild(document.createElement("button"));
      tab.dataset.place = id;
      tab.onclick = () => goTo(id);
    }
    const here = id === channelId;
    if (here) contents.forEach((each) => alreadySeen.add(each));
    if (here && !tab.ariaCurrent) tab.scrollIntoView({ block: "nearest", inline: "nearest" });
    const news = contents.some((each) => !alreadySeen.has(each));
    if (tab.textContent !== name) tab.textContent = name;
    tab.ariaCurrent = here ? "page" : null;
    tab.ariaLabel = news ? nameWithNews : name;
    tab.classList.toggle("has-news", news);
  }
}

// SimCord words a relative time once, when it draws the message.
function tellTheTime({ profile }) {
  const words = new Intl.RelativeTimeFormat(profile.locale, { numeric: "auto" });
  const units = [["second", 1, 120], ["minute", 60, 60], ["hour", 3600, 24], ["day", 86400, Infinity]];
  for (const time of ui.messageList.querySelectorAll("time[data-style=R]")) {
    const seconds = Math.round((new Date(time.dateTime) - new Date(profile.presentationTime)) / 1000);
    const [unit, length] = units.find(([, length, most]) => Math.abs(seconds) <= length * most);
    const text = words.format(Math.round(seconds / length), unit);
    if (time.textContent !== text) time.textContent = text;
  }
}

{
  const render = renderSnapshot;
  renderSnapshot = (snapshot, generation, force) => {
    const moved = state.snapshot && snapshot.channelId !== state.snapshot.channelId;
    const toTheBottom = moved || answersTheVisitor(snapshot);
    bottom.check();
    state.targetId = snapshot.targetId ?? null; // or SimCord would scroll to a message of its own choosing
    if (moved) {
      timeline.reset();
      commandPicker.clear();
      generation = beginRender(); // clearing the picker began a newer one
    }
    render(snapshot, generation, force);
    showPlaces(snapshot);
    tellTheTime(snapshot);
    if (toTheBottom) bottom.go();
    else bottom.keep();
  };
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='https://discord.com/channels/']");
  if (!link) return;
  event.preventDefault();
  const [place, message] = link.pathname.split("/").slice(3);
  void goTo(place, /^\d+$/.test(message) ? message : null);
});

// Enter sends a command, as on Discord. SimCord would add its first option, even if none was chosen.
{
  let choosing = false;
  document.addEventListener("keydown", ({ key, target, isTrusted }) => {
    if (!isTrusted) return;
    if (key === "Enter" && !choosing && target.matches(".command-chip")) {
      target.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape", bubbles: true }));
    }
    choosing = target.matches(".command-chip") && (key === "ArrowDown" || key === "ArrowUp");
  }, true);
}

window.demo = { catchUp, goTo };
