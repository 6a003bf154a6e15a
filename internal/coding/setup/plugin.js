// Loam's plugin for OpenCode. 'loam setup' writes this file, and overwrites any change to it.
import { execFile, spawnSync } from "node:child_process"

const launch = {}

const args = ["hook", "--client", "opencode"]

// 'opencode run' puts quotes around each argument that has a space. Loam would take that for a quotation, and learn nothing.
const asTyped = (text) =>
  process.argv
    .filter((arg) => arg.includes(" "))
    .reduce((typed, arg) => typed.replace(`"${arg.replaceAll('"', '\\"')}"`, () => arg), text)

// OpenCode calls every export as a plugin, so this must be the only one.
export const Loam = async ({ directory }) => {
  const options = { env: { ...process.env, ...launch.env }, timeout: 10_000, windowsHide: true }
  const sources = new Map() // by session: why it needs a briefing, or null once it has had one
  const replies = new Map() // by session: the last text of the turn that is under way
  const subagents = new Set() // sessions whose prompts a model wrote

  const input = (name, session, fields) =>
    JSON.stringify({ hook_event_name: name, session_id: session, cwd: directory, ...fields })

  // ask returns the context that Loam has for an event. A failure gives none, and never stops the turn.
  const ask = (name, session, fields) =>
    new Promise((resolve) => {
      const child = execFile(launch.command, args, options, (_, stdout) => resolve(stdout))
      child.stdin.on("error", () => {})
      child.stdin.end(input(name, session, fields))
    })
      .then((stdout) => JSON.parse(stdout).additionalContext)
      .catch(() => "")

  const endTurn = (session) => {
    const reply = replies.get(session)
    replies.delete(session)
    if (reply && !subagents.has(session)) {
      // This blocks, because 'opencode run' does not wait for a plugin's events before it exits.
      spawnSync(launch.command, args, { ...options, input: input("Stop", session, { last_assistant_message: reply }) })
    }
  }

  return {
    "chat.message": async ({ sessionID }, { message, parts }) => {
      if (subagents.has(sessionID) || parts.length === 0) return
      const contexts = []
      const source = sources.has(sessionID) ? sources.get(sessionID) : "resume"
      sources.set(sessionID, null)
      if (source) contexts.push(await ask("SessionStart", sessionID, { source }))

      const typed = parts.filter((part) => part.type === "text" && !part.synthetic)
      const prompt = typed.map((part) => asTyped(part.text)).join("\n")
      if (prompt) contexts.push(await ask("UserPromptSubmit", sessionID, { prompt }))

      const text = contexts.filter(Boolean).join("\n\n")
      if (!text) return
      const id = (parts.at(-1).id ?? `prt_${message.id}`) + "loam" // parts are sorted by id
      parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true })
    },

    "experimental.text.complete": async ({ sessionID }, { text }) => {
      if (text.trim()) replies.set(sessionID, text)
    },

    event: async ({ event: { type, properties } }) => {
      if (type === "session.created") {
        const { id, parentID } = properties.info
        if (parentID) subagents.add(id)
        if (!sources.has(id)) sources.set(id, "startup")
      } else if (type === "session.compacted") {
        sources.set(properties.sessionID, "compact")
        replies.delete(properties.sessionID) // the last text was the summary
      } else if (type === "session.idle") {
        endTurn(properties.sessionID)
      }
    },
  }
}
