package cli

import (
	"fmt"
	"slices"
)

// The embedding models that Loam offers by a short name.
const (
	smallModel        = "sentence-transformers/all-MiniLM-L6-v2"
	englishModel      = "ibm-granite/granite-embedding-small-english-r2"
	multilingualModel = "ibm-granite/granite-embedding-97m-multilingual-r2"
)

// defaultModel is what a bare 'loam model pull' gets for someone who has no model yet.
const defaultModel = englishModel

// A modelChoice is a model that Loam offers. Its figures are from docs/benchmarks.md. Any other model has none.
type modelChoice struct {
	Name       string `json:"name,omitempty"`
	Model      string `json:"model"`
	Languages  string `json:"languages,omitempty"`
	DownloadMB int    `json:"download_mb,omitempty"`
	// TextsPerSecond is how fast it embeds. It and the shares below depend on the benchmark, so scripts are not promised them.
	TextsPerSecond int `json:"-"`
	// EnglishRecall and OtherRecall are the shares of questions that find their answer, in English and in other languages.
	EnglishRecall float64 `json:"-"`
	OtherRecall   float64 `json:"-"`
}

const onlyEnglish = "English"

var modelChoices = []modelChoice{
	{
		Name: "small", Model: smallModel, Languages: onlyEnglish, DownloadMB: 90,
		TextsPerSecond: 49, EnglishRecall: 0.64, OtherRecall: 0.13,
	},
	{
		Name: "english", Model: englishModel, Languages: onlyEnglish, DownloadMB: 100,
		TextsPerSecond: 21, EnglishRecall: 0.68, OtherRecall: 0.13,
	},
	{
		Name: "multilingual", Model: multilingualModel, Languages: "many", DownloadMB: 220,
		TextsPerSecond: 22, EnglishRecall: 0.58, OtherRecall: 0.65,
	},
}

// choiceOf returns the choice with a short or a full name. For any other name, it sets only Model.
func choiceOf(name string) modelChoice {
	i := slices.IndexFunc(modelChoices, func(c modelChoice) bool { return c.Name == name || c.Model == name })
	if i < 0 {
		return modelChoice{Model: name}
	}
	return modelChoices[i]
}

func defaultModelSize() string { return fmt.Sprint(choiceOf(defaultModel).DownloadMB, " MB") }
