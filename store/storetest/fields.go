package storetest

import (
	"reflect"
	"slices"
	"time"

	"github.com/loam-memory/loam/store"
)

// derivedFields are the fields of a record that a driver does not store.
var derivedFields = []string{"Seq", "Hits", "LastUsed", "Salience", "Contests", "Newer", "Conflicts", "Duplicates", "Stale"}

// withEveryField gives a value to each stored field of r that has none. So a field that is added
// to a memory is tested at once, and fails until the driver stores it or it is listed in derivedFields.
func withEveryField(r *store.Record) *store.Record {
	record := reflect.ValueOf(r).Elem()
	for _, field := range reflect.VisibleFields(record.Type()) {
		value := record.FieldByIndex(field.Index)
		if field.IsExported() && !field.Anonymous && value.IsZero() && !slices.Contains(derivedFields, field.Name) {
			value.Set(sample(field.Type, field.Name))
		}
	}
	return r
}

// sample returns a value of a type in which nothing is zero. Its strings are name.
func sample(t reflect.Type, name string) reflect.Value {
	if t == reflect.TypeFor[time.Time]() {
		return reflect.ValueOf(noon)
	}
	value := reflect.New(t).Elem()
	switch t.Kind() {
	case reflect.String:
		value.SetString(name)
	case reflect.Bool:
		value.SetBool(true)
	case reflect.Pointer:
		value.Set(reflect.New(t.Elem()))
		value.Elem().Set(sample(t.Elem(), name))
	case reflect.Slice:
		value.Set(reflect.Append(value, sample(t.Elem(), name)))
	case reflect.Map:
		value.Set(reflect.MakeMap(t))
		value.SetMapIndex(sample(t.Key(), name), sample(t.Elem(), name))
	case reflect.Struct:
		for i := range t.NumField() {
			if field := t.Field(i); field.IsExported() {
				value.Field(i).Set(sample(field.Type, field.Name))
			}
		}
	default: // a number; Convert panics for any other kind
		value.Set(reflect.ValueOf(2).Convert(t))
	}
	return value
}
