package storetest

import (
	"reflect"
	"slices"
	"testing"

	"github.com/loam-memory/loam/store"
)

func TestOnlyDerivedFieldsAreLeftUnset(t *testing.T) {
	record := reflect.ValueOf(withEveryField(&store.Record{})).Elem()
	for _, field := range reflect.VisibleFields(record.Type()) {
		unset := record.FieldByIndex(field.Index).IsZero()
		if unset != slices.Contains(derivedFields, field.Name) {
			t.Errorf("%s: unset is %v", field.Name, unset)
		}
	}
}
