package importer

import (
	"slices"
	"strings"
	"testing"

	"github.com/loam-memory/loam/internal/search/dates"
)

func TestValuesAreReadInAnySpelling(t *testing.T) {
	check(t,
		gives(`{"text":42,"id":7,"ref":12345678901234567890,"session":1.50,"key":null}`,
			`1 {"id":"7","text":"42","session":"1.50","ref":"12345678901234567890"}`),
		gives(`{"text":"a","kind":" Episode","status":"ACTIVE","pinned":"yes","private":1,"importance":4.0,"at":1709651040}`,
			`1 {"kind":"episode","text":"a","private":true,"status":"active","importance":4,"pinned":true,"at":"2024-03-05T15:04:00Z"}`),
		gives(`{"text":"a","metadata":{"n":1,"ok":true,"no":null,"list":[1, 2]}}`,
			`1 {"text":"a","metadata":{"list":"[1,2]","n":"1","ok":"true"}}`),
		gives(lines(`Text;Recorded At;importance;pinned;metadata`, `a;5 March 2024;4,0;FALSE;{"k":"v"}`),
			`2 {"text":"a","metadata":{"k":"v"},"importance":4,"recorded_at":"2024-03-05T00:00:00Z"}`),
		gives(lines(`text,key,at,importance,kind`, `NULL,NULL,-,NaN,none`), "2 NULL"),
	)
}

func TestTagsAreAListOrOneString(t *testing.T) {
	for _, cell := range []string{`"x, y"`, `x;y;`, `x | y`, `"[""x"", ""y""]"`, `"['x', 'y']"`} {
		check(t, gives(lines(`text,tags`, `a,`+cell), `2 {"text":"a","tags":["x","y"]}`))
	}
	check(t,
		gives(`{"text":"a","tags":"x,y z"}`, `1 {"text":"a","tags":["x","y z"]}`),
		gives(`{"text":"a","tags":["x, y",2,null]}`, `1 {"text":"a","tags":["x, y","2"]}`),
	)
}

func TestAnAliasYieldsToTheRealName(t *testing.T) {
	check(t,
		gives(`{"content":"a","text":null,"createdAt":"2024-03-05","tag":"x"}`, `1 {"text":"a","tags":["x"],"at":"2024-03-05T00:00:00Z"}`),
		gives(`{"note":"b","text":"a","content":"c"}`, "ignored note", "ignored content", "1 a"),
	)
}

func TestUnknownFieldsAreReportedOnceAndComputedOnesNever(t *testing.T) {
	check(t, gives(lines(`{"text":"a","colour":1,"seq":1,"hits":2,"salience":0.5}`, `{"text":"b","colour":2,"score":1,"contests":[]}`),
		"ignored colour", "1 a", "2 b"))
}

func TestOnlyAnObjectMakesAStateRecord(t *testing.T) {
	check(t,
		gives(`{"state": {"cursor": 7}}`, `1 {"text":"","state":{"cursor":7}}`),
		gives(lines(`text,state`, `a,Ohio`), "ignored state", "2 a"),
	)
}

func TestABadValueIsNamedWithItsFieldAndTheFix(t *testing.T) {
	for field, reason := range map[string]string{
		`"importance":"high"`: `importance: "high" is not a whole number; write 1 to 5`,
		`"importance":2.5`:    `importance: "2.5" is not a whole number; write 1 to 5`,
		`"Pinned":"maybe"`:    `Pinned: "maybe" is not a yes or no; write true or false`,
		`"date":"03/05/2024"`: `date: "03/05/2024" is ambiguous: 3 May 2024 or 5 March 2024; write YYYY-MM-DD or set the order of day and month`,
		`"ref":{"a":"b"}`:     `ref: the value is not a string; write one in double quotes`,
		`"tags":[["x"]]`:      `tags: the value is not a list of tags; write ["a", "b"] or "a, b"`,
		`"metadata":"x"`:      `metadata: "x" is not a JSON object; write {"name": "value"}`,
		`"uses":3`:            `uses: "3" is not a list of objects as loam export writes it; correct or remove it`,
		`"text":"again"`:      `"text" is given twice; remove or rename one`,

		`"at":"` + strings.Repeat("prose ", 20) + `"`: `at: the value is not a date; write YYYY-MM-DD`,
	} {
		check(t, gives(`{"text":"secret",`+field+`}`, "line 1: "+reason))
	}
}

func TestDateOrderSettlesAmbiguousDates(t *testing.T) {
	got := transcript(strings.NewReader("text,at\na,03/05/2024"), Options{DateOrder: dates.DayFirst})
	if want := []string{`2 {"text":"a","at":"2024-05-03T00:00:00Z"}`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
