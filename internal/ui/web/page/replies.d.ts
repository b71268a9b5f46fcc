// What the routes in api.go return.

interface Finding { severity: string; message: string; file: string; line: number; fix: string }
interface Result { id: string; title: string; state: string; target: string; attempts: number; reason: string; color: string; why: string }
interface Wording { title: string; text: string; scenarios: string[] }
interface Action { command: string; effect: string; verb: string; target: string }
interface Evidence extends Result {
  head: string
  needs: { kind: string; reason: string; detail?: string }[]
  asked: Wording[]
  gained: string[]
  buildOnly: boolean
  strength?: string
  survivors: string[]
  caveats: string[]
  scenarios: string[]
  landsAfter: string[]
  waivers: { name: string; reason: string; grantedBy?: string }[]
  exceptions: string[]
  review: { ok: boolean; text: string } | null
  decided: string[]
  diff: string
  actions: Action[]
}
interface Span { name: string; task: string; start: string; end?: string; result: string; note: string }
interface Lane extends Result { steps: Span[] }
interface Row { id: string; title: string; says: string; feature: string; test: string }
interface Task { id: string; title: string; section: string; fields: Record<string, string>; elsewhere?: string }
interface Totals { calls: number; unpriced: number; costUsd: number | null; tokensIn: number; tokensOut: number; seconds: number }
interface Spending {
  lines: number
  rows?: (Totals & { change?: string; role?: string; model?: string; gate?: string })[]
  total: Totals
  time: { workingSeconds: number; waitingSeconds: number; forPersonSeconds: number }
  firstAttempt: { passed: number; of: number }
  leadTime: { medianSeconds: number | null }
  recurring: { text: string; changes: number }[] | null
}

interface Replies {
  inbox: { project: string; items: Result[] }
  evidence: Evidence
  timeline: { running: boolean; lanes: Lane[]; earlier: number }
  logs: { names: string[]; shown: string; text: string }
  requirements: Row[]
  wording: Wording
  graphs: { title: string; svg: string; fault: string }[]
  board: { tasks: Task[]; tracker?: string }
  report: Spending
}

/** What a view has read: data that tells whether anything changed, and what draws it. */
interface Loaded { data: unknown; draw: () => Node }
type View = (chosen: string) => Promise<Loaded>
