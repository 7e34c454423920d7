// A notice in a chat, or an event, links to an item that may have gone since. The page then says so, or else the
// reader would take the first item for it. An item that goes while the page is open needs no such note.

function markMissingItem() {
  const id = location.hash.slice(1);
  document.documentElement.toggleAttribute("data-missing-item", id !== "" && !document.getElementById(id));
}

addEventListener("hashchange", markMissingItem);
markMissingItem();
