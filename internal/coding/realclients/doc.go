// Package realclients tests Loam with real coding clients and a mock model. It has only tests, which need the build
// tag "clients". The script .ci/check-clients installs the clients and runs them.
package realclients
