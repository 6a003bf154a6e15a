package pgtest

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

var errNotInstalled = errors.New("PostgreSQL 15 or later is not installed (apt install postgresql, or brew install postgresql@17), " +
	"and LOAM_TEST_POSTGRES names no other")

const folderPrefix = "loam-postgres-"

// A Server is a PostgreSQL on loopback that a test started.
type Server struct {
	URL      string
	bin, dir string
	port     int
	settings []string
}

// Start starts a server that belongs to one test, which may crash or reconfigure it.
func Start(t *testing.T) *Server {
	t.Helper()
	s, err := Launch()
	if errors.Is(err, errNotInstalled) && os.Getenv("LOAM_TEST_POSTGRES") != "" {
		t.Skip("this test needs a server of its own, and PostgreSQL is not installed")
	}
	require(t, err)
	t.Cleanup(s.Stop)
	return s
}

// Crash stops the server with no warning or checkpoint, and starts it again.
func (s *Server) Crash(t *testing.T) {
	t.Helper()
	require(t, s.run("pg_ctl", "stop", "--mode=immediate"))
	require(t, s.launch())
}

// WithStandby gives s a synchronous standby. It returns a URL that names both, and a
// function that kills s and promotes the other.
func (s *Server) WithStandby(t *testing.T) (url string, failOver func()) {
	t.Helper()
	standby, err := create(s.settings, "pg_basebackup", "--dbname", s.URL, "--write-recovery-conf", "--checkpoint=fast", "--no-sync")
	require(t, err)
	t.Cleanup(standby.Stop)
	Exec(t, s.URL, "ALTER SYSTEM SET synchronous_standby_names = '*'")
	require(t, s.run("pg_ctl", "reload"))
	Exec(t, s.URL, `SET statement_timeout = '30s'; DO $$ BEGIN
		WHILE NOT EXISTS (SELECT FROM pg_stat_replication WHERE sync_state = 'sync') LOOP
			PERFORM pg_sleep(0.02), pg_stat_clear_snapshot();
		END LOOP;
	END $$`)
	return fmt.Sprintf("postgres://loam@127.0.0.1:%d,127.0.0.1:%d/postgres?sslmode=disable", standby.port, s.port), func() {
		require(t, s.run("pg_ctl", "stop", "--mode=immediate"))
		require(t, standby.run("pg_ctl", "promote", "--wait"))
	}
}

// Launch starts a server that the caller must stop. Unless its settings say otherwise
// it does not fsync, since only a crash of the whole machine would then lose data.
func Launch(settings ...string) (*Server, error) {
	return create(settings, "initdb", "--username=loam", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
}

// create starts a server on the data folder that a program makes.
func create(settings []string, program string, args ...string) (_ *Server, err error) {
	s := &Server{bin: findBinaries(), settings: settings}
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
	if s.dir, err = newFolder(); err != nil {
		return nil, err
	}
	if err = s.run(program, args...); err == nil {
		free.Close()
		err = s.launch()
	}
	if err != nil {
		s.Stop()
		return nil, err
	}
	return s, nil
}

func (s *Server) launch() error {
	settings := []string{
		"listen_addresses=127.0.0.1",
		"port=" + strconv.Itoa(s.port),
		"unix_socket_directories=",
		"fsync=off",
		"max_connections=300",
	}
	settings = append(settings, s.settings...)
	return s.run("pg_ctl", "start", "--wait", "--log", filepath.Join(s.dir, "log"), "-o", "-c "+strings.Join(settings, " -c "))
}

// Stop stops the server, and deletes its data.
func (s *Server) Stop() {
	_ = s.run("pg_ctl", "stop", "--mode=immediate")
	_ = os.RemoveAll(s.dir)
}

func (s *Server) run(program string, args ...string) error {
	cmd := exec.Command(filepath.Join(s.bin, program), append(args, "--pgdata", filepath.Join(s.dir, "data"))...)
	cmd.Dir = s.dir
	cmd.Env = append(os.Environ(), "LC_ALL=C")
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
