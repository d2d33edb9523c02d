// Appended to SimCord's app.js, whose names it uses.

// The page stays at the newest message only until a picture loads and makes it taller.
{
  let height = 0;
  new ResizeObserver(() => {
    const view = ui.timeline;
    if (height - view.scrollTop - view.clientHeight < 8) view.scrollTop = view.scrollHeight;
    height = view.scrollHeight;
  }).observe(ui.messageList);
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
  if (!linked) return;
  linked.scrollIntoView({ block: "nearest" });
  timeline.begin(); // notes the new position now, or a drawing under way would put the old one back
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
    if (moved) {
      timeline.reset();
      commandPicker.clear();
      ui.newMessages.hidden = true;
      generation = beginRender(); // clearing the picker began a newer one
    }
    render(snapshot, generation, force);
    if (moved) ui.timeline.scrollTop = ui.timeline.scrollHeight;
    showPlaces(snapshot);
    tellTheTime(snapshot);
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
