// Builds and updates elements. Every string reaches the page as a text node or an attribute value.

const CONTROL_CHARACTERS = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;

/** Escapes control characters as the commands do. */
export const printable = value =>
  String(value).replace(CONTROL_CHARACTERS, c => '\\u' + c.charCodeAt(0).toString(16).padStart(4, '0'));

/** An element from a name such as 'span.tag.bad'. Children that are false, empty or null are left out. */
export function el(name, ...children) {
  const [tag, ...classes] = name.split('.');
  const element = document.createElement(tag);
  classes.forEach(each => element.classList.add(each));
  for (const child of children.flat(Infinity)) {
    if (child !== false && child !== '' && child != null) {
      element.append(child instanceof Node ? child : printable(child));
    }
  }
  return element;
}

/** Sets data attributes. An `id` identifies an element among its siblings across updates. */
export function withData(element, data) {
  Object.assign(element.dataset, data);
  return element;
}

/**
 * Gives `parent` the children of `wanted`. Nodes that are already there are changed in place, so
 * that the focus, a selection and an open `details` survive a refresh.
 */
export function updateChildren(parent, wanted) {
  const existing = byIdentity(parent);
  const children = [...byIdentity(wanted)].map(([identity, node]) =>
    existing.has(identity) ? update(existing.get(identity), node) : node);
  const kept = new Set(children);
  existing.forEach(node => kept.has(node) || node.remove());
  let position = parent.firstChild;
  for (const child of children) {
    // Moving a node drops its focus and selection, so the others move around such a node.
    if (child === position || child.contains(document.activeElement) || child.contains(getSelection().anchorNode)) {
      position = child.nextSibling;
    } else {
      parent.insertBefore(child, position);
    }
  }
}

function byIdentity(parent) {
  const nodes = new Map();
  const seen = new Map();
  for (const node of parent.childNodes) {
    const kind = `${node.nodeName} ${node.dataset?.id}`;
    seen.set(kind, (seen.get(kind) ?? 0) + 1);
    nodes.set(`${seen.get(kind)} ${kind}`, node);
  }
  return nodes;
}

function update(node, wanted) {
  if (node.isEqualNode(wanted)) {
    return node;
  }
  if (node instanceof Text) {
    node.data = wanted.data;
    return node;
  }
  for (const name of new Set([...node.getAttributeNames(), ...wanted.getAttributeNames()])) {
    if (name === 'style') {
      // The content security policy forbids setting this attribute directly.
      node.style.cssText = wanted.style.cssText;
    } else if (wanted.hasAttribute(name)) {
      node.setAttribute(name, wanted.getAttribute(name));
    } else if (name !== 'open') {
      node.removeAttribute(name);
    }
  }
  updateChildren(node, wanted);
  return node;
}

/** Runs `change`, then scrolls so that the row which the user is reading has not moved. */
export function keepingScrollPosition(change) {
  const rowOf = node => (node instanceof Element ? node : node?.parentElement)?.closest('tbody');
  const selection = getSelection();
  const inUse = [document.activeElement, !selection.isCollapsed && selection.anchorNode, document.querySelector('tbody:hover')];
  // At the top of the page a new alarm must come into view, unless the user is working in a row.
  const others = scrollY > 0 ? document.querySelectorAll('tbody, h2') : [];
  const headerBottom = document.querySelector('header').getBoundingClientRect().bottom;
  const anchors = [...inUse.map(rowOf), ...others]
    .filter(Boolean)
    .map(element => ({element, box: element.getBoundingClientRect()}))
    .filter(({box}) => box.bottom > headerBottom && box.top < innerHeight);
  change();
  const anchor = anchors.find(({element}) => element.isConnected);
  if (anchor) {
    scrollBy(0, anchor.element.getBoundingClientRect().top - anchor.box.top);
  }
}
