package signin

import (
	"encoding/json"
	"regexp"
	"slices"
	"testing"
)

func FuzzARuleAdmitsOnlyThoseItNames(f *testing.F) {
	f.Add(`{"email":"Ana@Kit.example","email_verified":true,"realm":{"roles":["ops",1]}}`)
	f.Add(`{"email":"ana@\u212ait.example","email_verified":"true","realm.roles":"ops"}`)
	f.Add(`{"email":"ana@kit.example","email_verified":[false],"realm":{"roles":[["ops"]]}}`)
	atDomain := regexp.MustCompile(`@[kK][iI][tT]\.[eE][xX][aA][mM][pP][lL][eE]$`)
	f.Fuzz(func(t *testing.T, payload string) {
		var c, sent claims
		if json.Unmarshal([]byte(payload), &c) != nil || json.Unmarshal([]byte(payload), &sent) != nil {
			return
		}
		c.settleEmail()
		if (Rule{EmailDomain: "kit.example"}).matches(c) {
			email, _ := sent["email"].(string)
			if !atDomain.MatchString(email) || !isOrLists(sent["email_verified"], true) && !isOrLists(sent["email_verified"], "true") {
				t.Error("it was admitted by its email address")
			}
		}
		realm, _ := sent["realm"].(map[string]any)
		roles, isFlat := sent["realm.roles"]
		if !isFlat {
			roles = realm["roles"]
		}
		if got, want := (Rule{Claims: map[string]string{"realm.roles": "ops"}}).matches(c), isOrLists(roles, "ops"); got != want {
			t.Errorf("admitted by its role: got %v, want %v", got, want)
		}
	})
}

func isOrLists(claim, want any) bool {
	list, _ := claim.([]any)
	return claim == want || slices.Contains(list, want)
}
