package meaning

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/loam-memory/loam/embedding"
	"github.com/loam-memory/loam/internal/search/text"
	"github.com/loam-memory/loam/internal/search/vector"
	"github.com/loam-memory/loam/memory"
)

// Languages says which languages a model knows. To a model that does not know a language, all texts in it
// look alike, so it must have no say on them. The zero value knows them all.
type Languages struct {
	Unknown []family `json:"unknown,omitempty"`
}

// A family is a group of languages other than English, which a model tends to know all or none of.
type family string

const (
	latin       family = "latin"
	han         family = "han" // Chinese and Japanese
	otherScript family = "other"
)

// Reads reports whether the model knows a text's language. Every model is taken to know English.
func (l Languages) Reads(s string) bool {
	return len(l.Unknown) == 0 || text.IsEnglish(s) || !slices.Contains(l.Unknown, familyOf(s))
}

// familyOf returns the family of the script that most of s is in.
func familyOf(s string) family {
	size := map[family]int{}
	for _, r := range s {
		switch {
		case unicode.Is(unicode.Latin, r):
			size[latin]++
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
			size[han] += utf8.RuneLen(r) // a Chinese character says as much as several letters
		case unicode.IsLetter(r):
			size[otherScript] += utf8.RuneLen(r)
		}
	}
	return slices.MaxFunc([]family{latin, han, otherScript}, func(a, b family) int { return cmp.Compare(size[a], size[b]) })
}

// quizzes holds a quiz for each family. Each query is answered by the passage at the same
// place. The two share no word, so only a model that knows the language can pair them.
var quizzes = []struct {
	family family
	sample
}{
	{latin, sample{
		[]string{
			"Wie wird das Wetter?", "Ich habe Hunger.", "Mein Kopf tut weh.",
			"Wann ist Feierabend?", "Wer leitet die Firma?", "¿Cuánto cuesta?",
			"¿Tienes mascotas?", "Quiero viajar lejos.", "Olvidé mi contraseña.",
			"¿Qué deporte practicas?",
		},
		[]string{
			"Morgen soll es regnen und schneien.", "Zum Abendessen kochen wir Suppe.", "Der Arzt verschreibt Tabletten gegen Schmerzen.",
			"Unsere Arbeitszeit endet um fünf.", "Frau Weber wurde zur Chefin ernannt.", "El precio es de veinte euros.",
			"En casa viven un perro y dos gatos.", "El avión sale del aeropuerto hacia Japón.", "Para entrar hay que restablecer la clave.",
			"Juego al fútbol los sábados.",
		},
	}},
	{han, sample{
		[]string{
			"天气怎么样？", "我饿了。", "感冒发烧怎么办？", "多少钱？", "你养宠物吗？",
			"想去远方旅游。", "几点下班？", "谁是老板？", "忘记密码了。", "喜欢什么运动？",
		},
		[]string{
			"夜里会下雨和雪。", "晚饭吃面条和汤。", "医生开的止痛药。", "价格是二十元。", "家里有一只狗和两只猫。",
			"飞机从机场起飞到日本。", "工作时间到傍晚结束。", "王女士担任公司总经理。", "登录之前需要重置口令。", "周六踢足球。",
		},
	}},
	{otherScript, sample{
		[]string{
			"Какая будет погода?", "Я голоден.", "У меня раскалывается голова.",
			"Сколько стоит?", "Есть ли питомцы?", "Хочу путешествовать.",
			"Когда можно уйти домой?", "Кто начальник?", "Забыл пароль.",
			"Каким спортом занимаешься?",
		},
		[]string{
			"Завтра пойдёт дождь со снегом.", "На ужин мы сварим суп.", "Врач выписал таблетки от боли.",
			"Цена двадцать рублей.", "У нас живут собака и две кошки.", "Самолёт вылетает из аэропорта в Японию.",
			"Рабочий день заканчивается в пять.", "Директором фирмы назначена Анна.", "Для входа нужно сбросить код доступа.",
			"По субботам играю в футбол.",
		},
	}},
}

// MeasureLanguages finds out which languages an embedder knows, by a quiz in each family.
func MeasureLanguages(ctx context.Context, e embedding.Embedder) (Languages, error) {
	const passMark = 1.6 // English models score up to 1.1, and multilingual ones from 2.2
	var l Languages
	for _, quiz := range quizzes {
		queries, passages, err := quiz.embed(ctx, e)
		if errors.Is(err, memory.ErrInvalid) { // the embedder refuses such text
			l.Unknown = append(l.Unknown, quiz.family)
			continue
		}
		if err != nil {
			return Languages{}, err
		}
		if lead(queries, passages) < passMark {
			l.Unknown = append(l.Unknown, quiz.family)
		}
	}
	return l, nil
}

// lead returns how much closer the queries are to their own passages than to all, in standard deviations.
func lead(queries, passages [][]float32) float64 {
	removeCentre(queries)
	removeCentre(passages)
	var own float64
	for i, q := range queries {
		own += vector.Cosine(q, passages[i]) / float64(len(queries))
	}
	mean, deviation := cosinesBetween(queries, passages)
	return (own - mean) / max(deviation, 0.01)
}
