package storetest_test

import (
	"testing"

	"github.com/loam-memory/loam/store"
	"github.com/loam-memory/loam/store/inmem"
	"github.com/loam-memory/loam/store/storetest"
)

func ExampleRun() {
	// In a driver's package, this is func TestConformance.
	_ = func(t *testing.T) {
		storetest.Run(t, func(*testing.T) store.Store {
			return inmem.New() // a new, empty store of that driver
		})
	}
}
