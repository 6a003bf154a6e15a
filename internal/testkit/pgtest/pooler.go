package pgtest

import (
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

const poolerConfig = `[databases]
* = host=127.0.0.1 port=%d
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %d
unix_socket_dir =
auth_type = trust
auth_file = users
logfile = log
pool_mode = transaction
default_pool_size = 8
server_round_robin = 1
`

// Pooler starts a PgBouncer in transaction mode in front of s, and returns its URL. Like any
// PgBouncer before 1.21, it keeps no prepared statements for its clients.
func (s *Server) Pooler(t *testing.T) string {
	t.Helper()
	program := findPooler(t)
	free, err := net.Listen("tcp", "127.0.0.1:0")
	require(t, err)
	port := free.Addr().(*net.TCPAddr).Port
	config := fmt.Sprintf(poolerConfig, s.port, port)
	if keepsStatements(t, program) {
		config += "max_prepared_statements = 0\n"
	}
	dir, err := newFolder()
	require(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	for name, text := range map[string]string{"pgbouncer.ini": config, "users": `"loam" ""` + "\n"} {
		require(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644)) //nolint:gosec // it may run as another user
	}

	cmd := exec.Command(program, "pgbouncer.ini")
	cmd.Dir = dir
	unprivileged(cmd)
	require(t, free.Close())
	require(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	address := url.URL{Scheme: "postgres", User: url.User("loam"), Host: "127.0.0.1:" + strconv.Itoa(port), Path: "postgres"}
	address.RawQuery = "sslmode=disable"
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(10 * time.Millisecond) {
		conn, err := pgx.Connect(t.Context(), address.String())
		if err == nil {
			require(t, conn.Close(t.Context()))
			return address.String()
		}
		if time.Now().After(deadline) {
			log, _ := os.ReadFile(filepath.Join(dir, "log"))
			t.Fatalf("PgBouncer did not start: %v\n%s", err, log)
		}
	}
}

// findPooler looks on the PATH, and then where Debian puts it.
func findPooler(t *testing.T) string {
	t.Helper()
	for _, name := range []string{"pgbouncer", "/usr/sbin/pgbouncer"} {
		if program, err := exec.LookPath(name); err == nil {
			return program
		}
	}
	const missing = "PgBouncer is not installed (apt install pgbouncer, or brew install pgbouncer)"
	if os.Getenv("CI") != "" {
		t.Fatal(missing)
	}
	t.Skip(missing)
	return ""
}

// keepsStatements reports whether this PgBouncer has the setting max_prepared_statements.
func keepsStatements(t *testing.T, program string) bool {
	t.Helper()
	out, err := exec.Command(program, "--version").Output()
	require(t, err)
	var major, minor int
	_, err = fmt.Sscanf(string(out), "PgBouncer %d.%d", &major, &minor)
	require(t, err)
	return major > 1 || minor >= 21
}
