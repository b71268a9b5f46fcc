// The session's key is kept nowhere but here, since an agent can read the browser's files.
let key = '';

/** @param {string} route @param {string} secret @param {RequestInit} [request] */
const send = (route, secret, request) => fetch(`/api/${route}`, { ...request, headers: { Authorization: `Bearer ${secret}` } });

/** Trades the link's token, or the ticket that this tab left when it reloaded, for a key. */
export async function signIn() {
  const handed = sessionStorage.getItem('ticket');
  sessionStorage.removeItem('ticket');
  // The old page's handover may still be on its way.
  for (const ticket of [location.pathname.split('/')[1], ...Array(handed ? 10 : 0).fill(handed)]) {
    const response = await send('session', ticket, { method: 'POST' });
    if (response.ok) {
      key = await response.text();
      addEventListener('pagehide', handOver);
      return true;
    }
    await new Promise((done) => setTimeout(done, 50));
  }
  return false;
}

function handOver() {
  const ticket = crypto.randomUUID();
  sessionStorage.setItem('ticket', ticket);
  send('handover', key, { method: 'POST', body: new URLSearchParams({ ticket }), keepalive: true });
}

/** @param {Finding} f */
const word = (f) => [f.file && `${f.file}${f.line ? `:${f.line}` : ''}:`, f.message, f.fix && `(${f.fix})`].filter(Boolean).join(' ');

/** @param {Response} response */
async function read(response) {
  if (!response.ok) throw new Error(await response.text());
  /** @type {{data: unknown, status: Finding[]}} */
  const { data, status } = await response.json();
  return { data, faults: status.filter((f) => f.severity === 'error').slice(0, 5).map(word).join('\n') };
}

/**
 * @template {keyof Replies} Route
 * @param {Route} route
 * @param {Record<string, string>} [query]
 * @param {(faults: string) => void} [tolerate] takes the errors of a reply that has data all the same
 */
export async function get(route, query, tolerate) {
  const { data, faults } = await read(await send(`${route}?${new URLSearchParams(query)}`, key));
  if (faults && !tolerate) throw new Error(faults);
  tolerate?.(faults);
  return /** @type {Replies[Route]} */ (data);
}

/** Makes a decision, and returns the state that it led to. @param {string} verb @param {string[][]} form */
export async function post(verb, form) {
  const { data, faults } = await read(await send(verb, key, { method: 'POST', body: new URLSearchParams(form) }));
  if (faults) throw new Error(faults);
  return String(data);
}
