package text_test

import (
	"testing"

	"github.com/loam-memory/loam/internal/search/text"
)

func TestEnglishAndTextWithNoSignAreEnglish(t *testing.T) {
	for _, s := range []string{
		"", "getUserById", "redis timeout", "run du -sh on /var", "if err != nil { return os.Exit(1) }", "MIT license",
		"José de Souza owns billing", "Ursula von der Leyen's speech", "Los Angeles office address", "de facto standard",
		"What does 部署 mean?", "λ calculus", "café résumé", "man page die war hat", "Dan met Ben", "add a comment per car",
		"Who wrote 'La casa de los espíritus' and when was it published?", "deploy en route", "fix ci os error", "todo list",
		"Işık owns billing", "Hawai'i Kaua'i flights", "We'll ship, They're late", "Where is the file for yılmaz?",
	} {
		if !text.IsEnglish(s) {
			t.Errorf("%q is taken for another language", s)
		}
	}
}

func TestShortTextInAnotherLanguageIsNotEnglish(t *testing.T) {
	for _, s := range []string{
		"Wie wird das Wetter morgen?", "Was ist das?", "erzähl mir einen Witz", "¿Qué tiempo hace?", "cuéntame un chiste",
		"dame la receta de la tarta de manzana", "Quelle heure est-il ?", "L'authentification passe par Okta",
		"Che tempo fa domani?", "Onde fica o servidor?", "Hoe laat is het?", "Yarın hava nasıl?", "Jaka jest pogoda?",
		"明天天气怎么样", "帮我修复 getUserById 的 bug", "Какая завтра погода?", "كيف حالك", "猫",
		"elmalı kek tarifi ver", "Sunucular İstanbul'da, yedekler Iğdır'da tutuluyor", "Fenster schließen",
		"Teşekkürler", "merci beaucoup", "gracias, sigue", "Danke", "grazie mille",
	} {
		if text.IsEnglish(s) {
			t.Errorf("%q is taken for English", s)
		}
	}
}
