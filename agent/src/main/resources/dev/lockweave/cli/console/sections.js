// Each export fills the element of the same id, from the state that the server has read.

import {count, duration, folded, h, plot, plural, table} from './parts.js';

const TONES = new Map([['enforce', 'good'], ['observe', 'warn']]);

const distinct = items => [...new Set(items)];
const sum = (counts, field) => counts.reduce((total, each) => total + (each[field] ?? 0), 0);
const allCounts = state => state.nodes.flatMap(node => node.counts);
const modeTag = mode => h('span.tag.' + (TONES.get(mode) ?? 'zero'), mode);
const isUnmatched = rule => rule.matched === 0 && rule.mode !== 'off';

/** For each lock name, its rules and counts on every node. */
function byName(state) {
  const names = new Map();
  const of = name => names.get(name) ?? names.set(name, {name, rules: [], counts: []}).get(name);
  for (const node of state.nodes) {
    node.rules.forEach(rule => of(rule.name).rules.push(rule));
    node.counts.forEach(counts => of(counts.name).counts.push(counts));
  }
  return [...names.values()];
}

function topKeys(counts, field, most) {
  const keys = new Map();
  for (const each of counts) {
    for (const {key, count} of each[field] ?? []) {
      keys.set(key, {key, rule: each.name, count: count + (keys.get(key)?.count ?? 0)});
    }
  }
  return [...keys.values()].sort((one, other) => other.count - one.count).slice(0, most);
}

export function disagreements(state) {
  const named = id => state.nodes.filter(node => node.id === id).map(node => `${node.host} (${node.pid})`);
  return state.disagreements.map(({lock, sides}) => h('div.alarm',
    h('strong', `Nodes disagree on ‘${lock}’, so their calls may not exclude each other.`),
    sides.map(side => h('p', h('code', side.keying), ' on ', side.nodes.flatMap(named).join(', ')))));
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
  ].map(([label, value, tone]) => h('div.total', label, h('b', count(value, tone))));
}

export function locks(state) {
  const headings = ['Key', 'Rule', 'Host', 'Pid#', 'Thread', 'Age#', 'Time to live#'];
  const rows = state.locks.flatMap(lock => {
    const long = lock.stack.length > 0;
    const row = [
      [h('code', lock.key), lock.foreign && h('span.tag.zero', 'foreign'), long && h('span.tag.warn', 'past warn-hold')],
      lock.rule ?? '–',
      lock.host ?? '–',
      lock.pid ?? '–',
      lock.thread ?? h('small', lock.holder),
      lock.ageMillis == null ? '–' : h(long ? 'span.warn' : 'span', duration(lock.ageMillis / 1000)),
      lock.ttlMillis == null ? 'none' : duration(lock.ttlMillis / 1000),
    ];
    if (!long) {
      return [row];
    }
    const stack = h('td', folded(lock.holder, 'Stack of the holder', lock.stack.map(frame => 'at ' + frame)));
    stack.colSpan = headings.length;
    return [row, h('tr.under', stack)];
  });
  const unlisted = [
    state.held > state.locks.length && plural(state.held - state.locks.length, 'younger lock'),
    state.windows > 0 && plural(state.windows, 'open window') + ' of calls that have ended',
  ].filter(Boolean);
  return [
    table(headings, rows, 'No locks are held.'),
    unlisted.length > 0 && h('p.foot', `Not listed: ${unlisted.join(' and ')}. The locks command lists them.`),
  ];
}

export function rules(state) {
  const rows = byName(state).map(({name, rules, counts}) => {
    const methods = distinct(rules.flatMap(rule => rule.methods));
    return [
      [
        h('b', name),
        distinct(rules.map(rule => rule.mode)).map(modeTag),
        rules.some(isUnmatched) && h('span.tag.bad', methods.length ? 'partly unmatched' : 'matches no method'),
        distinct(rules.map(rule => `${rule.key}  ${rule.type}`)).map(keying => h('div', h('code.soft', keying))),
        methods.length > 0 && folded('methods ' + name, plural(methods.length, 'method'), methods),
      ],
      count(sum(counts, 'acquired') + sum(counts, 'observed')),
      count(sum(counts, 'waiting'), 'warn'),
      count(sum(counts, 'busy')),
      count(['unavailable', 'local', 'unlocked', 'bad_key'].reduce((all, each) => all + sum(counts, each), 0), 'bad'),
      count(sum(counts, 'lost'), 'bad'),
      rules.every(rule => rule.mode === 'observe')
        ? h('small', 'observed calls never wait')
        : plot('waits', counts.map(each => each.waits), state.bounds),
      plot('holds', counts.map(each => each.holds), state.bounds),
    ];
  });
  const headings = ['Rule', 'Ran#', 'Waiting#', 'Busy#', 'Faults#', 'Lost#', 'Wait', 'Hold'];
  return [
    table(headings, rows, 'No live node has a rule.'),
    rows.length > 0 && h('p.foot', 'Busy calls were turned away. Faults are calls that met an outage or had no key.'),
  ];
}

export function contended(state) {
  const keys = topKeys(allCounts(state), 'contended', 6);
  const rows = keys.map(each => {
    const share = h('div.share');
    share.style.width = `${100 * each.count / keys[0].count}%`;
    return [[h('code', each.key), share], each.rule, count(each.count)];
  });
  return table(['Key', 'Rule', 'Found taken#'], rows, 'No call has found its lock taken.');
}

export function observed(state) {
  const rows = byName(state)
    .filter(({rules, counts}) => rules.some(rule => rule.mode === 'observe') || sum(counts, 'observed') > 0)
    .map(({name, counts}) => [
      [h('b', name), topKeys(counts, 'overlapped', 5).map(each => h('div', h('code', each.key), h('small', ` × ${each.count}`)))],
      count(sum(counts, 'observed')),
      count(sum(counts, 'overlaps'), 'warn'),
    ]);
  return table(['Rule, and where calls overlapped', 'Calls#', 'Overlaps#'], rows, 'No rule is in observe mode.');
}

export function nodes(state) {
  const disputing = state.disagreements.flatMap(each => each.sides).flatMap(side => side.nodes);
  const rows = state.nodes.map(node => {
    const unmatched = node.rules.filter(isUnmatched).map(rule => rule.name).concat(node.unusedAnnotations.map(name => '@' + name));
    return [
      [node.host, disputing.includes(node.id) && h('span.tag.bad', 'disagrees')],
      node.pid,
      node.release,
      node.readable
        ? [plural(node.rules.length, 'rule'), unmatched.length > 0 && h('span.warn', `; unmatched: ${unmatched.join(', ')}`)]
        : h('span.warn', 'This release cannot read its status'),
      node.started ? new Date(node.started).toLocaleString() : '–',
      count(sum(node.counts, 'held')),
      count(sum(node.counts, 'waiting'), 'warn'),
    ];
  });
  return table(['Host', 'Pid#', 'Release', 'Rules', 'Started', 'Held#', 'Waiting#'], rows,
    'No node is live. One appears here within seconds of starting with the agent on this store.');
}
