package server

import "testing"

func TestAWrongMethodIsToldTheRightOnes(t *testing.T) {
	n := start(t)
	for route, allowed := range map[string]string{
		"GET /v1/recall": "POST", "POST /v1/stats": "GET, HEAD", "TRACE /v1/memories": "GET, HEAD, POST", "DELETE /v1/memories/abc": "GET, HEAD",
		"PUT /v1/memories/batch": "POST",
	} {
		n.expect(405, `"kind":"invalid"`, "", route, "")
		_, _, header := n.do("", route, "")
		n.equal(header.Get("Allow"), allowed)
	}
	n.expect(404, "no such route", "", "DELETE /v1/nothing", "")
}

func TestHalfASurrogatePairIsRefused(t *testing.T) {
	n := start(t)
	for _, text := range []string{`\ud83d`, `a\ude00b`, `\ud83d\u0041`, `\ude00\ud83d`, `\\\uD83D`, `\ud83d\ude00\ud83d`} {
		n.expect(400, "surrogate", "", "POST /v1/memories", `{"text":"`+text+`"}`)
	}
	n.expect(200, `"text":"😀 \\ud83d �"`, "", "POST /v1/memories", `{"text":"\ud83d\ude00 \\ud83d \ufffd"}`)
	n.expect(400, `"kind":"invalid"`, "", "POST /v1/memories", `{"text":"\`)
}

func TestTheDocumentSaysThatAUserIsNotBlank(t *testing.T) {
	start(t).expect(200, `acts for","minLength":1`, "", "GET /v1/openapi.json", "")
}

func TestABlankSharedHeaderIsRefused(t *testing.T) {
	start(t).expect(400, "must be true or false", "", "POST /v1/memories", `{"text":"mine"}`, "Loam-Shared", "")
}

func TestAnOptionalFieldMayBeNullAndTheDocumentSaysSo(t *testing.T) {
	n := start(t)
	n.expect(200, `"memories":[]`, "", "POST /v1/lookup", `{"keys":["db"],"scope":null}`)
	n.expect(200, `"dry_run":{"type":["boolean","null"]}`, "", "GET /v1/openapi.json", "")
}

func TestAMissingIdentityNamesItsHeader(t *testing.T) {
	start(t).expect(401, "without a session; Loam-Session names", "", "GET /v1/conversations/health", "", "Loam-User", "ana")
}
