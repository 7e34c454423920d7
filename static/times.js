// This script refreshes relative times every second, in the server's format, and tells the server the time zone.

const TIME_UNITS = [
  { name: "d", seconds: 86400 },
  { name: "h", seconds: 3600 },
  { name: "min", seconds: 60 },
  { name: "s", seconds: 1 },
];

function formatDuration(seconds) {
  const unit = TIME_UNITS.find((unit) => seconds >= unit.seconds) ?? TIME_UNITS.at(-1);
  return `${Math.floor(seconds / unit.seconds)} ${unit.name}`;
}

function formatRelative(secondsFromNow) {
  if (secondsFromNow >= 1) return "in " + formatDuration(secondsFromNow);
  if (secondsFromNow <= -1) return formatDuration(-secondsFromNow) + " ago";
  return "now";
}

// Times are relative to the server's clock, because the browser's may be minutes off.
let serverClockOffsetMs = 0;

function readServerClock() {
  const serverNow = document.getElementById("page")?.dataset.now;
  serverClockOffsetMs = serverNow ? Number(serverNow) - Date.now() : 0;
}

function refreshTimes() {
  const serverNow = Date.now() + serverClockOffsetMs;
  for (const time of document.querySelectorAll("time[data-relative]")) {
    const secondsFromNow = (Date.parse(time.dateTime) - serverNow) / 1000;
    const isAge = time.hasAttribute("data-age");
    const text = isAge ? formatDuration(Math.max(0, -secondsFromNow)) : formatRelative(secondsFromNow);
    if (time.textContent !== text) time.firstChild.data = text;
  }
}

// The server writes clock times in this zone. A page that it wrote before it knew is corrected by its first update.
const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
document.cookie = `andon-zone=${timeZone}; path=/; max-age=31536000; samesite=lax`;

document.addEventListener("htmx:after:swap", ({ detail: { ctx } }) => {
  if (ctx.sourceElement?.id === "page" && ctx.response.status === 200) readServerClock();
});

readServerClock();
setInterval(refreshTimes, 1000);
