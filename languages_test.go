package loam_test

import (
	"testing"

	"github.com/loam-memory/loam"
)

// wordsInOtherLanguages maps notes to queries that have none of their words as written.
var wordsInOtherLanguages = map[string][]string{
	"L'authentification passe par Okta":       {"authentification"},
	"Les sauvegardes finissent à minuit":      {"quand faut-il finir ?"},
	"Il bilancio dell'anno è chiuso":          {"anno", "bilanci chiusi"},
	"النسخ الاحتياطي كل ليلة":                 {"نسخ", "بالنسخ"},
	"הגיבוי רץ בלילה":                         {"גיבוי", "לגיבוי", "הלילה"},
	"Das Haus ist nicht versichert":           {"Häuser", "Wo sind die Häuser?"},
	"Die Sicherung läuft nachts":              {"Wann ist die Datensicherung?"},
	"Siempre desplegamos por la tarde":        {"desplegar", "¿cuándo hay que desplegar?"},
	"La facturación está en otro repositorio": {"facturar"},
	"Sunucu İzmir'de, IŞIK odasında":          {"izmir", "İZMİR", "ışık", "sunucular nerede?"},
	"Kitapları rafa koyduk":                   {"kitap"},
	"Bilarna är inte försäkrade":              {"bilen"},
	"Palvelimet ovat kellarissa":              {"kellari", "missä on kellarin ovi?"},
}

func TestWordsInOtherLanguagesAreFoundInAnyForm(t *testing.T) {
	mixed := onSQLite(t, loam.Options{})
	mixed.note("The deploy runs on Tuesdays", "The house style is plain")
	for note := range wordsInOtherLanguages {
		mixed.note(note)
	}
	for note, queries := range wordsInOtherLanguages {
		alone := onSQLite(t, loam.Options{})
		alone.note(note)
		for _, query := range queries {
			alone.first(query, note)
			mixed.first(query, note)
		}
	}
}

func TestFormsAreFoundWhenNothingShowsTheLanguage(t *testing.T) {
	w := onSQLite(t, loam.Options{})
	w.note("Desplegamos cada martes")
	w.first("desplegar", "Desplegamos cada martes")
}

func TestFunctionWordsOfOtherLanguagesMatchNothing(t *testing.T) {
	w := onSQLite(t, loam.Options{})
	w.note(
		"Das Deployment wird von der Pipeline gestartet, wie die Tests",
		"La base de datos de los pedidos es la que está en Lima",
		"我们的数据库是在周二备份的吗",
		"Это не то, что мы храним в базе",
	)
	for _, query := range []string{
		"Wie wird das Wetter morgen?", "dame la receta de la tarta de manzana", "我们的猫是在哪里", "что мы едим в обед",
	} {
		w.equal(w.recall(query), []string{})
	}
	for _, query := range []string{"wie wird das?", "¿es la que está?", "是在吗"} {
		w.equal(w.texts(loam.Query{Text: query, Strict: true}), []string{})
	}
}

func TestEnglishWordsAreNotTakenForForeignOnes(t *testing.T) {
	w := onSQLite(t, loam.Options{})
	w.note("Der Plan ist nicht fertig", "Workers die after an hour", "Workers start at nine", "The code is under MIT", "The code is old")
	w.first("workers die", "Workers die after an hour")
	w.first("Ist der Code unter MIT?", "The code is under MIT")
	w.equal(w.recall("where is the planet?"), []string{})
}
