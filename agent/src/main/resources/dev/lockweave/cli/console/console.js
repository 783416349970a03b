import {el, keepingScrollPosition, updateChildren} from './dom.js';
import * as sections from './sections.js';
import {duration} from './widgets.js';

const POLL_MILLIS = 2000;
const POLL_WHILE_READING_MILLIS = 200;
const TYPING_PAUSE_MILLIS = 150;
const TIMEOUT_MILLIS = 10000;
const CURRENT_FOR_MILLIS = 6000;
const FIRST_ROWS = 20;

const byId = id => document.getElementById(id);
const fill = (id, content) => updateChildren(byId(id), el('div', content));

/** How many rows each section may show, where the user has asked for more. */
const limits = new Map();
const limitOf = id => limits.get(id) ?? FIRST_ROWS;

/** When the store was read for what the page shows, by this browser's clock. */
let readAt;
let failure;
let nextRefresh;
let latestRequest;

/** Resolves to {state} or to {failure}, which has a headline and a cause. */
async function fetchState(query) {
  const failed = (headline, cause) => ({failure: {headline, cause}});
  try {
    const response = await fetch('state.json?' + query, {signal: AbortSignal.timeout(TIMEOUT_MILLIS)});
    if (!response.ok) {
      return failed(`The console’s address answers with HTTP ${response.status} ${response.statusText}`.trim() + '.',
        'If a proxy is in between, check that it reaches the console command, and that --allow-host names it.');
    }
    if (!response.headers.get('Content-Type')?.includes('json')) {
      return failed('Something other than the console answers.', 'A proxy may want you to log in again. Reload the page.');
    }
    const state = await response.json();
    return {state, ...(state.outage && failed('The store cannot be read.', state.outage))};
  } catch (error) {
    return failed('The console command does not answer.',
      error.name === 'TimeoutError' ? `No answer within ${duration(TIMEOUT_MILLIS / 1000)}.` : error.message);
  }
}

async function refresh(newSearch) {
  const search = byId('search').value;
  const request = latestRequest = {sentAt: Date.now()};
  const result = await fetchState(new URLSearchParams({search, limit: limitOf('locks'), ...(newSearch && {newSearch})}));
  if (request !== latestRequest) {
    return;
  }
  const state = result.state;
  refreshIn(state?.reading ? POLL_WHILE_READING_MILLIS : POLL_MILLIS);
  keepingScrollPosition(() => {
    failure = result.failure;
    if (state?.nodes) {
      Object.entries(sections).forEach(([id, section]) => fill(id, section(state, {search, limit: limitOf(id)})));
      readAt = request.sentAt - state.ageMillis;
      byId('board').hidden = false;
    }
    showFailure();
    showFreshness();
  });
}

function refreshIn(millis, newSearch = false) {
  latestRequest = undefined;
  clearTimeout(nextRefresh);
  nextRefresh = setTimeout(() => refresh(newSearch), millis);
}

function showFailure() {
  fill('failure', failure && el('div.alarm', el('strong', failure.headline), el('p', failure.cause),
    el('p', readAt && `What follows is from ${new Date(readAt).toLocaleTimeString()}. `, 'This page keeps trying.')));
}

/** Runs on a timer of its own, so that the page shows its age even while a request hangs. */
function showFreshness() {
  const age = Date.now() - readAt;
  const current = !failure && age <= CURRENT_FOR_MILLIS;
  document.body.className = failure ? 'failed' : current ? 'current' : 'stale';
  if (current) {
    fill('freshness', `Updated ${new Date(readAt).toLocaleTimeString()}`);
  } else if (readAt) {
    fill('freshness', `Not current: read ${duration(Math.ceil(age / 1000))} ago`);
  } else {
    fill('freshness', failure ? 'Not current' : 'Reading the store…');
  }
}

/** Not navigator.clipboard, which a page served over plain HTTP by another host does not have. */
function copy(button) {
  getSelection().selectAllChildren(button.previousSibling);
  document.addEventListener('copy', event => {
    event.clipboardData.setData('text/plain', button.dataset.copy);
    event.preventDefault();
  }, {once: true});
  document.execCommand('copy');
}

byId('board').addEventListener('click', ({target}) => {
  if (target.matches('.copy')) {
    copy(target);
  } else if (target.matches('.more')) {
    const section = target.closest('[id]').id;
    limits.set(section, 10 * limitOf(section));
    refreshIn(0);
  }
});
byId('search').addEventListener('input', () => {
  scrollTo(0, 0);
  refreshIn(TYPING_PAUSE_MILLIS, true);
});
document.addEventListener('visibilitychange', showFreshness);
setInterval(showFreshness, 500);
refreshIn(0);
