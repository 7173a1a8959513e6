version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  # make lint runs go vet itself.
  disable: [govet]
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - forcetypeassert
    - gocritic
    - lll
    - misspell
    - nilerr
    - revive
    - unconvert
    - unparam
    - usestdlibvars

  settings:
    errcheck:
      exclude-functions:
        - (*os.File).Close
        - (io.Closer).Close
        - (io.ReadCloser).Close
        - (net.Conn).Close
        - (net.Listener).Close
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln

    gocritic:
      # Tables of input as people type it have keys with outer spaces.
      disabled-checks: [mapKey]

    lll:
      line-length: 120

    misspell:
      # The legacy provider's name for an operation.
      ignore-rules: [adpater]

    staticcheck:
      # Errors reach users as diagnostics, in whole sentences (ST1005), and a
      # comment is written where it has something to say (ST1000, ST102x).
      checks: [all, -ST1000, -ST1005, -ST1020, -ST1021, -ST1022, -QF1008]

    revive:
      rules:
        - name: blank-imports
        - name: context-as-argument
          arguments: [{ allowTypesBefore: "*testing.T,testing.TB" }]
        - name: context-keys-type
        - name: dot-imports
        - name: error-naming
        - name: error-return
        - name: errorf
        - name: increment-decrement
        - name: indent-error-flow
        - name: range
        - name: receiver-naming
        - name: redefines-builtin-id
        - name: superfluous-else
        - name: time-naming
        - name: unreachable-code
        - name: var-declaration

    # Imports point down the table in CONTRIBUTING.md.
    depguard:
      rules:
        test-support:
          files: ["!$test", "!**/internal/acctest/**", "!**/internal/cmd/**", "!**/internal/simulator/**"]
          deny:
            - pkg: terraform-provider-oneview/internal/acctest
              desc: test support stays out of the provider binary
            - pkg: terraform-provider-oneview/internal/simulator
              desc: the simulator stays out of the provider binary
        service:
          files: ["**/internal/service/**", "!$test"]
          deny:
            - &provider { pkg: terraform-provider-oneview/internal/provider, desc: imports point down }
        lookup:
          files: ["**/internal/lookup/**", "!$test"]
          deny:
            - *provider
            - &service { pkg: terraform-provider-oneview/internal/service, desc: imports point down }
        lifecycle:
          files: ["**/internal/lifecycle/**", "!$test"]
          deny:
            - *provider
            - *service
            - { pkg: terraform-provider-oneview/internal/lookup, desc: imports point down }
        mapper:
          files: ["**/internal/mapper/**", "**/internal/attrs/**", "!$test"]
          deny:
            - *provider
            - *service
            - &lifecycle { pkg: terraform-provider-oneview/internal/lifecycle, desc: imports point down }
        client:
          files: ["**/internal/{power,impact,oneview,client,redfish}/**", "!$test"]
          deny:
            - *provider
            - *service
            - *lifecycle
            - &mapper { pkg: terraform-provider-oneview/internal/mapper, desc: imports point down }
            - { pkg: github.com/hashicorp/terraform-plugin-framework, desc: the lower layers have no Terraform types }
            - { pkg: github.com/hashicorp/terraform-plugin-go, desc: the lower layers have no Terraform types }
        # The simulator must not share the provider's mistakes, and knows nothing of Terraform.
        simulator:
          files: ["**/internal/simulator/**", "!$test"]
          allow: [$gostd, github.com/google/uuid, terraform-provider-oneview/internal/simulator]
        simulator-core:
          files: ["**/internal/simulator/core/**", "!$test"]
          allow: [$gostd, github.com/google/uuid, terraform-provider-oneview/internal/simulator/rest]
        jsondoc:
          files: ["**/internal/jsondoc/**", "!$test"]
          allow: [$gostd]

  exclusions:
    rules:
      # Logic keeps to 120 columns. Struct tags, descriptions, messages and tests' fixtures may run on.
      - linters: [lll]
        source: '`(tfsdk|ov|json):"|"[^"]* [^"]* [^"]{24,}"|`[^`]{80,}'
      - linters: [lll]
        path: _test\.go

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable:
    - gci
    - gofmt
  settings:
    gci:
      sections: [standard, default, localmodule]
