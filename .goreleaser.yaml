version: 2
project_name: loam

builds:
  - main: ./cmd/loam
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath, -buildvcs=true]
    # The Go tool stamps the tag and the commit, which is what 'loam version' reports.
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    wrap_in_directory: true
    files: [LICENSE, README.md, SECURITY.md, docs/*]

checksum:
  name_template: checksums.txt

release:
  draft: true
