// Package policy holds the rules that memory backends can share without sharing
// a store: how scopes nest, how a frame of conversation is labelled and
// recognised when it comes again, and the least that a backend must offer to
// take one. It opens no file or connection and reads no clock, so it can be
// used without the rest of Loam.
package policy
