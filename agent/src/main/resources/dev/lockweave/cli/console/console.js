import {h} from './parts.js';
import * as sections from './sections.js';

const PAUSE_MILLIS = 2000;
const PATIENCE_MILLIS = 60000;

const byId = id => document.getElementById(id);
let readAt;

function fill(id, content) {
  const place = byId(id);
  const fresh = h('div', content);
  const open = [...place.querySelectorAll('details[open]')].map(details => details.dataset.id);
  fresh.querySelectorAll('details').forEach(details => details.open = open.includes(details.dataset.id));
  // A refresh must not take away text that the reader has selected to copy.
  const selection = getSelection();
  const selected = !selection.isCollapsed && selection.containsNode(place, true);
  if (!selected && fresh.innerHTML !== place.innerHTML) {
    place.replaceChildren(...fresh.childNodes);
  }
}

function show(state) {
  Object.entries(sections).forEach(([id, section]) => fill(id, section(state)));
  readAt = new Date(state.readAt).toLocaleTimeString();
  byId('board').hidden = false;
  byId('trouble').replaceChildren();
  byId('pulse').textContent = `Read-only · updated ${readAt}`;
  document.body.classList.remove('down');
}

function fail(headline, cause) {
  fill('trouble', h('div.alarm', h('strong', headline), h('p', cause),
    h('p', readAt ? `What follows is from ${readAt}. ` : '', 'This page keeps trying.')));
  byId('pulse').textContent = 'Not up to date';
  document.body.classList.add('down');
}

async function refresh() {
  try {
    const response = await fetch('state.json', {signal: AbortSignal.timeout(PATIENCE_MILLIS)});
    const state = await response.json();
    if (state.outage) {
      fail('The store is down.', state.outage);
    } else {
      show(state);
    }
  } catch (error) {
    fail('The console command does not answer.', error.message);
  }
}

for (;;) {
  await refresh();
  await new Promise(resolve => setTimeout(resolve, PAUSE_MILLIS));
}
