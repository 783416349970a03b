// Every string that reaches the page goes in through `text`, as a text node.

const UNSEEN = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;

const text = value =>
  String(value).replace(UNSEEN, c => '\\u' + c.charCodeAt(0).toString(16).padStart(4, '0'));

/** An element from a name such as 'span.tag.bad'. Children that are false or null are left out. */
export function h(name, ...children) {
  const [tag, ...classes] = name.split('.');
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const child of children.flat(Infinity)) {
    if (child !== false && child != null) {
      element.append(child instanceof Node ? child : text(child));
    }
  }
  return element;
}

/** A heading that ends in '#' is that of a column of numbers. A row may be a finished `tr`. */
export function table(headings, rows, ifEmpty) {
  if (rows.length === 0) {
    return h('p.empty', ifEmpty);
  }
  const cell = (tag, content, column) => h(headings[column].endsWith('#') ? tag + '.number' : tag, content);
  return h('table',
    h('thead', h('tr', headings.map((heading, column) => cell('th', heading.replace(/#$/, ''), column)))),
    h('tbody', rows.map(row => row instanceof Node ? row : h('tr', row.map((content, column) => cell('td', content, column))))));
}

/** Lines behind a summary. `id` lets it stay open when the page refreshes. */
export function folded(id, summary, lines) {
  const details = h('details', h('summary', summary), h('pre', lines.map(line => h('div', line))));
  details.dataset.id = id;
  return details;
}

export const count = (value, tone) =>
  h(value ? (tone ? 'span.' + tone : 'span') : 'span.zero', (value ?? 0).toLocaleString('en'));

export const plural = (value, noun) => `${value.toLocaleString('en')} ${noun}${value === 1 ? '' : 's'}`;

export function duration(seconds) {
  const whole = Math.floor(seconds);
  const pair = (ones, big, small) => `${Math.floor(ones / 60)}${big}${ones % 60 ? ` ${ones % 60}${small}` : ''}`;
  if (seconds < 1) return `${+(seconds * 1000).toFixed(1)}ms`;
  if (seconds < 60) return `${+seconds.toFixed(1)}s`;
  return seconds < 3600 ? pair(whole, 'm', 's') : pair(Math.floor(whole / 60), 'h', 'm');
}

/** A histogram of several nodes' buckets, each an object of counts by upper bound in seconds. */
export function plot(kind, buckets, finiteBounds) {
  const bounds = [...finiteBounds, Infinity];
  const counts = bounds.map(() => 0);
  for (const [bound, calls] of buckets.flatMap(each => Object.entries(each ?? {}))) {
    counts[bounds.findIndex(ours => ours >= Number(bound))] += calls;
  }
  const total = counts.reduce((sum, calls) => sum + calls);
  if (total === 0) {
    return h('small', 'none so far');
  }
  const limit = i => i < finiteBounds.length ? '≤ ' + duration(bounds[i]) : '> ' + duration(bounds[i - 1]);
  const quantile = share => {
    let below = 0;
    return limit(counts.findIndex(calls => (below += calls) >= total * share));
  };
  const bars = counts.map((calls, i) => {
    const bar = h('i');
    // One slow call among a million is what the reader is looking for.
    bar.style.height = calls ? `max(2px, ${100 * calls / Math.max(...counts)}%)` : '0';
    bar.title = `${limit(i)}: ${calls.toLocaleString('en')}`;
    return bar;
  });
  const ticks = [0.001, 0.1, 1, 60].map(seconds => {
    const tick = h('span', duration(seconds));
    tick.style.left = `${100 * (bounds.indexOf(seconds) + 0.5) / bounds.length}%`;
    return tick;
  });
  return h('div.plot',
    h('div.bars.' + kind, bars), h('div.axis', ticks), h('small', `p50 ${quantile(0.5)} · p99 ${quantile(0.99)}`));
}
