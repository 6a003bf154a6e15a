// Package policy holds the rules that memory backends can share without sharing
// a store. It opens no file or connection and reads no clock, so it can be used
// without the rest of Loam.
//
//   - Scopes are paths that nest: see [NormalizeScope] and [ScopeContains].
//   - A frame is a piece of conversation that has left a model's window. An
//     [Envelope] labels it, and its [DedupKey] identifies it if it is seen again.
//   - A [TextWriter] is the least that a backend must offer to take frames.
//   - [Retention] is an ordered list of rules that say what to keep or drop.
//   - A [ReferenceStore] is the simplest memory that works, for tests.
package policy
