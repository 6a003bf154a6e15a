package pgtest

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
)

var errNotInstalled = errors.New("PostgreSQL 15 or later is not installed (apt install postgresql, or brew install postgresql@17), and LOAM_TEST_POSTGRES names no other")

// A Server is a PostgreSQL on loopback that a test started.
type Server struct {
	URL      string
	bin, dir string
	port     int
}

// Start starts a server for one test alone, to do with as it likes.
func Start(t *testing.T) *Server {
	t.Helper()
	s, err := start()
	if errors.Is(err, errNotInstalled) && os.Getenv("LOAM_TEST_POSTGRES") != "" {
		t.Skip("this test needs a server of its own, and PostgreSQL is not installed")
	}
	require(t, err)
	t.Cleanup(s.stop)
	return s
}

// Crash stops the server with no warning or checkpoint, and starts it again.
func (s *Server) Crash(t *testing.T) {
	t.Helper()
	require(t, s.run("pg_ctl", "stop", "--mode=immediate"))
	require(t, s.launch())
}

func start() (_ *Server, err error) {
	s := &Server{bin: findBinaries()}
	if s.bin == "" {
		return nil, errNotInstalled
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	defer free.Close() // held until the last moment, so that no other test takes the port
	s.port = free.Addr().(*net.TCPAddr).Port
	s.URL = fmt.Sprintf("postgres://loam@127.0.0.1:%d/postgres?sslmode=disable", s.port)
	if s.dir, err = os.MkdirTemp("", "loam-postgres-"); err != nil {
		return nil, err
	}
	if err = handOver(s.dir); err == nil {
		err = s.run("initdb", "--username=loam", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
	}
	if err == nil {
		free.Close()
		err = s.launch()
	}
	if err != nil {
		s.stop()
		return nil, err
	}
	return s, nil
}

// launch turns off fsync, which only a crash of the whole machine would miss.
func (s *Server) launch() error {
	options := "-c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off -c max_connections=300 -c port=" + strconv.Itoa(s.port)
	return s.run("pg_ctl", "start", "--wait", "--log", filepath.Join(s.dir, "log"), "-o", options)
}

func (s *Server) stop() {
	_ = s.run("pg_ctl", "stop", "--mode=immediate")
	_ = os.RemoveAll(s.dir)
}

func (s *Server) run(program string, args ...string) error {
	cmd := exec.Command(filepath.Join(s.bin, program), append(args, "--pgdata", filepath.Join(s.dir, "data"))...)
	cmd.Dir, cmd.Env = s.dir, append(os.Environ(), "LC_ALL=C")
	unprivileged(cmd)
	if out, err := cmd.CombinedOutput(); err != nil {
		log, _ := os.ReadFile(filepath.Join(s.dir, "log"))
		return fmt.Errorf("%s: %w\n%s%s", program, err, out, log)
	}
	return nil
}

// findBinaries looks on the PATH, and then where Debian and Homebrew put them.
func findBinaries() string {
	if initdb, err := exec.LookPath("initdb"); err == nil {
		if initdb, err = filepath.EvalSymlinks(initdb); err == nil {
			return filepath.Dir(initdb)
		}
	}
	for _, pattern := range []string{"/usr/lib/postgresql/*/bin/initdb", "/opt/homebrew/opt/postgresql*/bin/initdb"} {
		if found, _ := filepath.Glob(pattern); len(found) > 0 {
			return filepath.Dir(found[len(found)-1])
		}
	}
	return ""
}
