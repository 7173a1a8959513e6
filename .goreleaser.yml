# The names of the provider's files are those that the registry requires.
version: 2
project_name: terraform-provider-oneview

env:
  - CGO_ENABLED=0

builds:
  - id: provider
    binary: "{{ .ProjectName }}_v{{ .Version }}"
    # "make snapshot" rewrites this line to build fewer.
    targets: &platforms [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64, freebsd_amd64, freebsd_arm64]
    flags: [-trimpath]
    ldflags:
      - -s -w -X main.version={{ .Version }}
      - '{{ with index .Env "ADDRESS" }}-X main.address={{ . }}{{ end }}'
    mod_timestamp: "{{ .CommitTimestamp }}"
  - id: ovsim
    main: ./internal/cmd/ovsim
    binary: ovsim
    targets: *platforms
    flags: [-trimpath]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - id: provider
    ids: [provider]
    formats: [zip]
    name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    files: [LICENSE]
  # The registry takes every zip for a build of the provider.
  - id: ovsim
    ids: [ovsim]
    formats: [tar.gz]
    name_template: "ovsim_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    files: [LICENSE]

# The registry refuses checksums that list any file but the zips and the manifest.
checksum:
  ids: [provider]
  name_template: "{{ .ProjectName }}_{{ .Version }}_SHA256SUMS"
  extra_files: &manifest
    - glob: terraform-registry-manifest.json
      name_template: "{{ .ProjectName }}_{{ .Version }}_manifest.json"

signs:
  - id: provider
    artifacts: checksum
    args: [--batch, --local-user, "{{ .Env.GPG_FINGERPRINT }}", --output, "${signature}", --detach-sign, "${artifact}"]
  - id: ovsim
    artifacts: archive
    ids: [ovsim]
    signature: "${artifact}.asc"
    args: [--batch, --local-user, "{{ .Env.GPG_FINGERPRINT }}", --output, "${signature}", --armor, --detach-sign, "${artifact}"]

release:
  # The registry's namespace is the owner of the repository.
  github:
    owner: '{{ envOrDefault "NAMESPACE" "nobody" }}'
    name: "{{ .ProjectName }}"
  prerelease: auto
  extra_files: *manifest
  header: "See CHANGELOG.md for what has changed."

changelog:
  disable: true

# With a suffix it would be a pre-release, which a constraint such as "~> 12.0" never selects.
snapshot:
  version_template: "{{ .Env.VERSION }}"
