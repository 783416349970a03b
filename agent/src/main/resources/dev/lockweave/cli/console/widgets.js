// The small pieces that sections are made of.

import {el, printable, withData} from './dom.js';

const MAX_UNFOLDED_KEY = 120;

/**
 * A heading that ends in '#' marks a column of numbers. A row is {id, cells, below}, where `below`
 * is shown under the cells, across the whole table.
 */
export function table(headings, rows, ifEmpty) {
  if (rows.length === 0) {
    return el('p.empty', ifEmpty);
  }
  const label = column => headings[column].replace(/#$/, '');
  const cell = (tag, content, column) =>
    withData(el(headings[column].endsWith('#') ? tag + '.number' : tag, content), {label: label(column)});
  const body = ({id, cells, below = []}) => {
    const wide = Object.assign(el('td', below), {colSpan: headings.length});
    return withData(el('tbody',
      el('tr', cells.map((content, column) => cell('td', content, column))),
      wide.hasChildNodes() && el('tr.below', wide)), {id});
  };
  return el('table', el('thead', el('tr', headings.map((_, column) => cell('th', label(column), column)))), rows.map(body));
}

export const folded = (summary, content) => withData(el('details', el('summary', summary), content), {id: 'folded'});

export const lines = texts => el('pre', texts.map(text => el('div', text)));

/** A key on a line of its own, so that a triple click selects nothing else, with a copy button. */
export function keyBox(key) {
  const text = printable(key);
  const characters = [...text];
  const code = el('code.exact', text);
  const shortened = [characters.slice(0, 50).join(''), '…', characters.slice(-20).join('')];
  return el('div.key',
    characters.length <= MAX_UNFOLDED_KEY
      ? code
      : folded([el('code', shortened), ` ${plural(characters.length, 'character')}`], code),
    withData(el('button.copy', 'Copy'), {copy: text}));
}

export const tag = (tone, text) => el('span.tag.' + tone, text);

export const count = (value, tone) =>
  el(value ? (tone ? 'span.' + tone : 'span') : 'span.muted', (value ?? 0).toLocaleString('en'));

export const plural = (value, noun) => `${value.toLocaleString('en')} ${noun}${value === 1 ? '' : 's'}`;

export function duration(seconds) {
  const whole = Math.floor(seconds);
  const twoUnits = (amount, large, small) =>
    `${Math.floor(amount / 60)}${large}${amount % 60 ? ` ${amount % 60}${small}` : ''}`;
  if (seconds < 1) return `${+(seconds * 1000).toFixed(1)}ms`;
  if (seconds < 60) return `${+seconds.toFixed(1)}s`;
  return seconds < 3600 ? twoUnits(whole, 'm', 's') : twoUnits(Math.floor(whole / 60), 'h', 'm');
}

/** Adds up several nodes' buckets, each an object of counts by upper bound in seconds. */
export function histogram(kind, buckets, finiteBounds) {
  const bounds = [...finiteBounds, Infinity];
  const counts = bounds.map(() => 0);
  for (const [bound, calls] of buckets.flatMap(each => Object.entries(each ?? {}))) {
    counts[bounds.findIndex(ours => ours >= Number(bound))] += calls;
  }
  const total = counts.reduce((sum, calls) => sum + calls);
  if (total === 0) {
    return el('small', 'none so far');
  }
  const limit = i => i < finiteBounds.length ? '≤ ' + duration(bounds[i]) : '> ' + duration(bounds[i - 1]);
  const quantile = share => {
    let below = 0;
    return limit(counts.findIndex(calls => (below += calls) >= total * share));
  };
  const bars = counts.map((calls, i) => {
    const bar = el('i');
    // A minimum height keeps one slow call among a million visible.
    bar.style.height = calls ? `max(2px, ${100 * calls / Math.max(...counts)}%)` : '0';
    bar.title = `${limit(i)}: ${calls.toLocaleString('en')}`;
    return bar;
  });
  const ticks = [0.001, 0.1, 1, 60].map(seconds => {
    const tick = el('span', duration(seconds));
    tick.style.left = `${100 * (bounds.indexOf(seconds) + 0.5) / bounds.length}%`;
    return tick;
  });
  return el('div.histogram',
    el('div.bars.' + kind, bars), el('div.axis', ticks), el('small', `p50 ${quantile(0.5)} · p99 ${quantile(0.99)}`));
}
