package inmem_test

import (
	"testing"

	"github.com/loam-memory/loam/store"
	"github.com/loam-memory/loam/store/inmem"
	"github.com/loam-memory/loam/store/storetest"
)

func TestConformance(t *testing.T) {
	storetest.Run(t, func(*testing.T) store.Store { return inmem.New() })
}
