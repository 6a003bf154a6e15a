package importer

import "testing"

func TestCSVIsReadInAnyDialect(t *testing.T) {
	const row = ` {"key":"k","text":"a, b"}`
	check(t,
		gives(lines(`text,key`, `"a, b",k`), "2"+row),
		gives(lines(`Key;TEXT`, `k;a, b`), "2"+row),
		gives("text\tkey\r\"a, b\"\tk", "2"+row),
		gives(lines(`| text | key |`, `|---|:-:|`, `| a, b | k |`), "3"+row),
		gives(lines("```csv", `text,key`, `"a, b",k`, "```"), "3"+row),
		gives(lines(`sep=^`, `text^key`, `a, b^k`), "3"+row),
		gives(lines(`"text" , "key",,`, ` "a, b" , " k ",,`, `,,,`, ``), "2"+row),
		gives(lines(`,text,key`, `0,"a, b",k`), "2"+row),
		gives(lines(`text`, `a, b; c`, `"d"`), "2 a, b; c", "3 d"),
		gives(lines(`text,key,tags`, `short`), "2 short"),
		gives("text,key\r\n\"  a\r\n\"\"b\"\"\",\r\nc,\r\n", "2   a\n\"b\"", "4 c"),
		gives(lines("text\tkey", `"Dune" is`+"\t", `a 5" nail`), `2 "Dune" is`, `3 a 5" nail`),
	)
}

func TestCSVHeaderIsFoundUnderATitle(t *testing.T) {
	check(t,
		gives(lines(`Notes`, `Exported on 5 March, by Ada, for review`, ``, `text;key`, `a;`), "5 a"),
		gives(lines(`[draft] Memory,,`, `,,`, `Content,Colour,`, `a,red,`), "ignored Colour", "4 a"),
		gives(lines(`Notes`, `text`, `a`, `b, note`), "3 a", "4 b, note"),
	)
}

func TestCSVHeaderMayComeAgain(t *testing.T) {
	check(t, gives(lines(`text,key`, `a,`, bom+`Text,Key`, `b,`, `key,text`, `,c`), "2 a", "4 b", "6 c"))
}

func TestCSVWithoutAUsableHeaderIsRefusedWhole(t *testing.T) {
	check(t,
		gives(lines(`My export`, `title,type`, `a,note`, `b,text`),
			`invalid: no text column: line 2 has "title", "type"; name the column that holds the memories "text"`),
		gives(lines(`text,Text`, `a,b`), `invalid: line 1: "Text" is given twice; remove or rename one`),
	)
}

func TestABrokenCSVRowCostsOnlyItself(t *testing.T) {
	const unclosed = "line 2: a quote is not closed…"
	check(t,
		gives(lines(`text,key`, `"cut`, `b,`, `c,`), unclosed, "3 b", "4 c"),
		gives(lines(`text,key`, `"cut`, `b,`, `"c",`), unclosed, "3 b", "4 c"),
		gives(lines(`text,key`, `"say \"hi\"",`, `b,`), unclosed, "3 b"),
		gives(lines(`text,key`, `"first line`, `second li`, `b,`), unclosed, "line 3: the row has too few cells…", "4 b"),
		gives(lines(`text,key`, `one, two,k`, `b,`),
			`line 2: the row has more cells than the header's 2; put double quotes around a cell that holds ','`, "3 b"),
		gives(lines(`text,importance`, `Total,14`), "line 2: the row looks like a spreadsheet's totals; remove it"),
		gives(lines(`text,key`, `,k`, `b,`), `line 2: no text; give the row a "text" that is not empty`, "3 b"),
	)
}
