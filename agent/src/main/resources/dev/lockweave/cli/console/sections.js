// Each export fills the element of the same id. It is given the state that the server has read, and
// the view: {search, limit}, where limit is the number of rows that this section may show.

import {el, printable, withData} from './dom.js';
import {count, duration, folded, histogram, keyBox, lines, plural, table, tag} from './widgets.js';

const MAX_ROWS = 2000;
const MODE_TONES = new Map([['enforce', 'good'], ['observe', 'warn']]);
const FAULTS = ['unavailable', 'local', 'unlocked', 'bad_key'];

const distinct = items => [...new Set(items)];
const sum = (counts, ...fields) =>
  counts.flatMap(each => fields.map(field => each[field] ?? 0)).reduce((total, value) => total + value, 0);
const allCounts = state => state.nodes.flatMap(node => node.counts);
const isUnmatched = rule => rule.matched === 0 && rule.mode !== 'off';
const nodeName = node => `${node.host} (${node.pid})`;
const matches = (view, texts) => texts.some(text => printable(text).toLowerCase().includes(view.search.toLowerCase()));
const footer = (...content) => el('p.footer', content);

/** Moves the items that pass the first test to the front, then those that pass the second, and so on. */
function troubleFirst(items, ...tests) {
  const rank = item => [...tests, () => true].findIndex(test => test(item));
  return items.map(item => [rank(item), item]).sort(([one], [other]) => one - other).map(([, item]) => item);
}

function moreRows(total, view, noun) {
  return total > view.limit && footer(`${view.limit} of ${plural(total, noun)} shown. Search for the others. `,
    view.limit < MAX_ROWS && el('button.more', 'Show more'));
}

/** For each lock name, its rules and counts on every node. */
function lockNames(state) {
  const names = new Map();
  const entry = name => names.get(name) ?? names.set(name, {name, rules: [], counts: []}).get(name);
  for (const node of state.nodes) {
    node.rules.forEach(rule => entry(rule.name).rules.push({...rule, node}));
    node.counts.forEach(counts => entry(counts.name).counts.push(counts));
  }
  return [...names.values()];
}

const matchingLockNames = (state, view) =>
  lockNames(state).filter(({name, rules}) => matches(view, [name, ...rules.flatMap(rule => rule.methods)]));

/** Adds up the top keys that the nodes list for one lock name. */
function topKeys({name, counts}, field) {
  return distinct(counts.flatMap(each => each[field] ?? []).map(({key}) => key)).map(key => {
    // A node that does not list the key may still have counted it, unless its list is complete.
    const parts = counts.map(each => each[field]?.find(top => top.key === key) ?? {exact: each[field + 'Complete']});
    return {key, rule: name, count: sum(parts, 'count'), exact: parts.every(part => part.exact)};
  }).sort(byCount);
}

const byCount = (one, other) => other.count - one.count;
const keyCount = top => [!top.exact && '≥ ', count(top.count)];

export function deadlocks(state) {
  const alarm = ({cycle}) => el('div.alarm',
    el('strong', 'Deadlock cycle: these calls wait for each other.'),
    cycle.map(step => el('p', el('b', step.thread), ` on ${nodeName(step)} holds `, el('code', step.holds),
      ' and waits for ', el('code', step.waitsFor))),
    el('p.muted', 'Take these locks in one order, or together with ‘each’.'));
  const [first, ...others] = state.deadlocks.map(alarm);
  return [first, others.length > 0 && folded(plural(others.length, 'more deadlock'), others)];
}

export function disagreements(state) {
  const named = id => state.nodes.filter(node => node.id === id).map(nodeName);
  const [first, ...others] = state.disagreements.map(({lock, sides}) => el('div.alarm',
    el('strong', `Nodes disagree on ‘${lock}’, so their calls may not exclude each other.`),
    sides.map(side => el('p', el('code', side.keying), ' on ', side.nodes.flatMap(named).join(', ')))));
  return [first, others.length > 0 && folded(plural(others.length, 'more disagreement'), others)];
}

export function totals(state) {
  const counts = allCounts(state);
  return [
    ['Live nodes', state.nodes.length],
    ['Locks held', state.held],
    ['Calls waiting', sum(counts, 'waiting'), 'warn'],
    ['Calls turned away', sum(counts, 'busy')],
    ['Locks lost', sum(counts, 'lost'), 'bad'],
    ['Overlaps observed', sum(counts, 'overlaps'), 'warn'],
  ].map(([label, value, tone]) => el('div.total', label, el('b', count(value, tone))));
}

function waiterList(lock) {
  const waiters = lock.waiters.map(waiter => el('div',
    el('span.warn', `waiting ${duration(waiter.waitedMillis / 1000)}: `), el('span.exact', waiter.thread), ` on ${nodeName(waiter)}`));
  const unlisted = lock.waiting - waiters.length;
  const others = [waiters.slice(3), unlisted > 0 && el('div', `and ${unlisted} that their nodes do not list`)];
  return el('div.waiters', waiters.slice(0, 3), lock.waiting > 3 && folded(`${lock.waiting - 3} more waiting`, others));
}

export function locks(state, view) {
  const deadlocked = state.deadlocks.flatMap(({cycle}) => cycle.map(step => step.holds));
  const rows = state.locks.map((lock, index) => ({
    id: `${lock.holder} ${lock.key}`,
    cells: [
      [keyBox(lock.key), el('div',
        deadlocked.includes(lock.key) && tag('bad', 'deadlock'),
        lock.nodeDead && tag('bad', 'dead node'),
        lock.pastWarnHold && tag('warn', 'past warn-hold'),
        lock.foreign && tag('muted', 'foreign'),
        !lock.running && tag('muted', 'window only'))],
      lock.rule ?? '–',
      lock.foreign ? '–' : nodeName(lock),
      lock.foreign ? el('small', lock.holder) : el('span.exact', lock.thread),
      lock.ageMillis == null ? '–' : el(lock.pastWarnHold ? 'span.warn' : 'span', duration(lock.ageMillis / 1000)),
      lock.ttlMillis == null ? 'none' : duration(lock.ttlMillis / 1000),
    ],
    below: [
      // Readers and permits put one key on several rows, which share the same waiters.
      lock.waiting > 0 && state.locks.findIndex(other => other.key === lock.key) === index && waiterList(lock),
      lock.openTransaction && el('small', 'Kept by ' + lock.openTransaction),
      lock.stack.length > 0 && folded('Stack of the holder', lines(lock.stack.map(frame => 'at ' + frame))),
    ],
  }));
  return [
    table(['Key', 'Rule', 'Node', 'Thread', 'Age#', 'Time to live#'], rows, view.search ? 'No lock matches.' : 'No locks are held.'),
    moreRows(state.matches, view, 'lock'),
    !view.search && state.windows > 0 && footer(`A search also finds the ${plural(state.windows, 'open window')} of calls that have ended.`),
    state.unlistedWaiters > 0 && footer(`${state.unlistedWaiters} more waiting, for keys that their nodes do not list.`),
  ];
}

/** For each mode, the nodes that have it. */
const nodesByMode = rules => distinct(rules.map(rule => rule.mode)).map(mode =>
  ({mode, nodes: distinct(rules.filter(rule => rule.mode === mode).map(rule => rule.node))}));

const modesDifferByNode = ({rules}) =>
  nodesByMode(rules).some(({nodes}) => nodes.length < distinct(rules.map(rule => rule.node)).length);

function ruleSummary({name, rules}) {
  const methods = distinct(rules.flatMap(rule => rule.methods));
  const modeTag = mode => tag(MODE_TONES.get(mode) ?? 'muted', mode);
  return [
    el('b', name), ' ',
    rules.some(isUnmatched) && tag('bad', methods.length ? 'partly unmatched' : 'matches no method'),
    nodesByMode(rules).map(({mode, nodes}) => modesDifferByNode({rules})
      ? el('div.mode', modeTag(mode), el('small', 'on ' + nodes.map(nodeName).join(', ')))
      : modeTag(mode)),
    distinct(rules.map(rule => `${rule.key} ${rule.type}`)).map(text => el('div', el('code.muted', text))),
    methods.length > 0 && folded(plural(methods.length, 'method'), lines(methods)),
  ];
}

export function rules(state, view) {
  const names = troubleFirst(matchingLockNames(state, view),
    ({counts}) => sum(counts, 'lost', ...FAULTS) > 0,
    modesDifferByNode,
    ({counts}) => sum(counts, 'waiting', 'overlaps') > 0,
    ({rules}) => rules.some(isUnmatched));
  const rows = names.slice(0, view.limit).map(({name, rules, counts}) => ({
    id: name,
    cells: [
      ruleSummary({name, rules}),
      count(sum(counts, 'acquired', 'observed')),
      count(sum(counts, 'waiting'), 'warn'),
      count(sum(counts, 'busy')),
      count(sum(counts, 'skipped')),
      count(sum(counts, ...FAULTS), 'bad'),
      count(sum(counts, 'lost'), 'bad'),
      rules.every(rule => rule.mode === 'observe')
        ? el('small', 'observed calls never wait')
        : histogram('waits', counts.map(each => each.waits), state.bounds),
      histogram('holds', counts.map(each => each.holds), state.bounds),
    ],
  }));
  const headings = ['Rule', 'Ran#', 'Waiting#', 'Busy#', 'Skipped#', 'Faults#', 'Lost#', 'Wait', 'Hold'];
  return [
    table(headings, rows, view.search ? 'No rule matches.' : 'No live node has a rule.'),
    moreRows(names.length, view, 'rule'),
    rows.length > 0 && footer('Busy calls were turned away, and skipped ones among them returned without an error. ',
      'Faults are calls that met an outage or had no key.'),
  ];
}

export function contended(state, view) {
  const keys = lockNames(state).flatMap(name => topKeys(name, 'contended'))
    .filter(top => matches(view, [top.key, top.rule])).sort(byCount).slice(0, 6);
  const rows = keys.map(top => {
    const share = el('div.share');
    share.style.width = `${100 * top.count / keys[0].count}%`;
    return {id: top.key, cells: [[keyBox(top.key), share], top.rule, keyCount(top)]};
  });
  return table(['Key', 'Rule', 'Found taken#'], rows, view.search ? 'No contended key matches.' : 'No call has found its lock taken.');
}

const observedCounts = counts => [
  count(sum(counts, 'observed', 'wouldFail')),
  count(sum(counts, 'overlaps'), 'warn'),
  count(sum(counts, 'unchecked'), 'warn'),
  count(sum(counts, 'wouldFail'), 'bad'),
];

const observedTroubleFirst = items => troubleFirst(items,
  ({counts}) => sum(counts, 'overlaps', 'wouldFail') > 0,
  ({counts}) => sum(counts, 'unchecked') > 0);

function observedRows({name, rules, counts}) {
  const overlaps = topKeys({name, counts}, 'overlapped').slice(0, 5);
  const perNode = counts.flatMap(each => each.observedMethods ?? []);
  const methods = observedTroubleFirst(distinct(perNode.map(each => each.method))
    .map(method => ({method, counts: perNode.filter(each => each.method === method)})));
  const keys = overlaps.map(top => withData(el('div.overlap', keyBox(top.key), el('small', ' × ', keyCount(top))), {id: top.key}));
  const methodRows = distinct(rules.flatMap(rule => rule.methods)).length > 1 ? methods : [];
  return [
    {id: name, cells: [[el('b', name), keys], ...observedCounts(counts)]},
    ...methodRows.map(each => ({id: `${name} ${each.method}`, cells: [el('code.method', each.method), ...observedCounts(each.counts)]})),
  ];
}

export function observed(state, view) {
  const rows = observedTroubleFirst(matchingLockNames(state, view))
    .filter(({rules, counts}) => rules.some(rule => rule.mode === 'observe') || sum(counts, 'observed') > 0)
    .flatMap(observedRows);
  const headings = ['Rule or method', 'Calls#', 'Overlaps#', 'Unchecked#', 'Would fail#'];
  return [
    table(headings, rows.slice(0, view.limit), view.search ? 'No observed rule matches.' : 'No rule is in observe mode.'),
    moreRows(rows.length, view, 'row'),
    rows.length > 0 && footer('The store gave no answer for unchecked calls. A call would fail if it had no key, for example.'),
  ];
}

export function nodes(state) {
  const disagreeing = state.disagreements.flatMap(each => each.sides).flatMap(side => side.nodes);
  const sorted = troubleFirst(state.nodes, node => disagreeing.includes(node.id), node => !node.readable);
  const rows = sorted.map(node => {
    const unmatched = node.rules.filter(isUnmatched).map(rule => rule.name).concat(node.unusedAnnotations.map(name => '@' + name));
    return {
      id: node.id,
      cells: [
        [nodeName(node), ' ', disagreeing.includes(node.id) && tag('bad', 'disagrees')],
        node.release,
        node.readable
          ? [plural(node.rules.length, 'rule'), unmatched.length > 0 && folded(`${unmatched.length} unmatched`, lines(unmatched))]
          : el('span.warn', 'This release cannot read its status'),
        node.started ? new Date(node.started).toLocaleString() : '–',
        count(sum(node.counts, 'held')),
        count(sum(node.counts, 'waiting'), 'warn'),
      ],
    };
  });
  return table(['Node', 'Release', 'Rules', 'Started', 'Held#', 'Waiting#'], rows,
    'No node is live. One appears here within seconds of starting with the agent on this store.');
}
