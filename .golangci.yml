version: "2"

linters:
  default: standard
  enable: [depguard, errname, errorlint, gocritic, modernize, nolintlint, revive, usetesting]
  exclusions:
    presets: [std-error-handling]
  settings:
    nolintlint: {require-explanation: true, require-specific: true}
    depguard:
      rules:
        processes:
          deny: [{pkg: os/exec, desc: only internal/proc starts processes}]
          files: [&tests "!$test", &helpers "!**/internal/*test/*", "!**/internal/proc/*"]

        shell-syntax:
          deny: [{pkg: mvdan.cc/sh, desc: only internal/shell parses shell commands}]
          files: [*tests, *helpers, "!**/internal/shell/*"]

        # The import rule: a package imports only those on later lines. Each line bars one package
        # from all files but those listed: tests, the layers above it, and earlier packages of its layer.
        # A new package may import none of these until it is placed: give it a line, and add its
        # name to the later lines of its layer and to its layer's anchor.

        # doors
        cli:        {deny: [pkg: sluice/internal/cli], files: [*tests, *helpers, "!**/cmd/*/*"]}
        fleet:      {deny: [pkg: sluice/internal/fleet], files: [*tests, *helpers, "!**/cmd/*/*", "!**/internal/cli/*"]}
        live:       {deny: [pkg: sluice/internal/live], files: [*tests, *helpers, "!**/internal/{cli,fleet}/*"]}
        web:        {deny: [pkg: sluice/internal/web], files: [*tests, *helpers, "!**/internal/{cli,fleet,live}/*"]}
        mcp:        {deny: [pkg: sluice/internal/mcp], files: [*tests, *helpers, "!**/internal/{cli,fleet,live,web}/*"]}
        lsp:        {deny: [pkg: sluice/internal/lsp], files: [*tests, *helpers, "!**/internal/{cli,fleet,live,web,mcp}/*"]}
        # work
        scaffold:   {deny: [pkg: sluice/internal/scaffold], files: [*tests, *helpers, &doors "!**/internal/{cli,fleet,live,web,mcp,lsp}/*"]}
        setup:      {deny: [pkg: sluice/internal/setup], files: [*tests, *helpers, *doors, "!**/internal/scaffold/*"]}
        author:     {deny: [pkg: sluice/internal/author], files: [*tests, *helpers, *doors, "!**/internal/{scaffold,setup}/*"]}
        deliver:    {deny: [pkg: sluice/internal/deliver], files: [*tests, *helpers, *doors, "!**/internal/{scaffold,setup,author}/*"]}
        land:       {deny: [pkg: sluice/internal/land], files: [*tests, *helpers, *doors, "!**/internal/{scaffold,setup,author,deliver}/*"]}
        release:    {deny: [pkg: sluice/internal/release], files: [*tests, *helpers, *doors, "!**/internal/{scaffold,setup,author,deliver,land}/*"]}
        report:     {deny: [pkg: sluice/internal/report], files: [*tests, *helpers, *doors, "!**/internal/{scaffold,setup,author,deliver,land,release}/*"]}
        decide:     {deny: [pkg: sluice/internal/decide], files: [*tests, *helpers, *doors, "!**/internal/{scaffold,setup,author,deliver,land,release,report}/*"]}
        query:      {deny: [pkg: sluice/internal/query], files: [*tests, *helpers, *doors, "!**/internal/{scaffold,setup,author,deliver,land,release,report,decide}/*"]}
        specops:    {deny: [pkg: sluice/internal/specops], files: [*tests, *helpers, *doors, "!**/internal/{scaffold,setup,author,deliver,land,release,report,decide,query}/*"]}
        coordinate: {deny: [pkg: sluice/internal/coordinate], files: [*tests, *helpers, *doors, "!**/internal/{scaffold,setup,author,deliver,land,release,report,decide,query,specops}/*"]}
        # judge
        review:     {deny: [pkg: sluice/internal/review], files: [*tests, *helpers, *doors, &work "!**/internal/{scaffold,setup,author,deliver,land,release,report,decide,query,specops,coordinate}/*"]}
        gate:       {deny: [pkg: sluice/internal/gate], files: [*tests, *helpers, *doors, *work, "!**/internal/review/*"]}
        # do
        job:        {deny: [pkg: sluice/internal/job], files: [*tests, *helpers, *doors, *work, &judge "!**/internal/{review,gate}/*"]}
        agent:      {deny: [pkg: sluice/internal/agent], files: [*tests, *helpers, *doors, *work, *judge, "!**/internal/job/*"]}
        prompt:     {deny: [pkg: sluice/internal/prompt], files: [*tests, *helpers, *doors, *work, *judge, "!**/internal/{job,agent}/*"]}
        workspace:  {deny: [pkg: sluice/internal/workspace], files: [*tests, *helpers, *doors, *work, *judge, "!**/internal/{job,agent,prompt}/*"]}
        # know
        project:    {deny: [pkg: sluice/internal/project], files: [*tests, *helpers, *doors, *work, *judge, &do "!**/internal/{job,agent,prompt,workspace}/*"]}
        record:     {deny: [pkg: sluice/internal/record], files: [*tests, *helpers, *doors, *work, *judge, *do, "!**/internal/project/*"]}
        unwanted:   {deny: [pkg: sluice/internal/unwanted], files: [*tests, *helpers, *doors, *work, *judge, *do, "!**/internal/{project,record}/*"]}
        proof:      {deny: [pkg: sluice/internal/proof], files: [*tests, *helpers, *doors, *work, *judge, *do, "!**/internal/{project,record,unwanted}/*"]}
        board:      {deny: [pkg: sluice/internal/board], files: [*tests, *helpers, *doors, *work, *judge, *do, "!**/internal/{project,record,proof}/*"]}
        changelog:  {deny: [pkg: sluice/internal/changelog], files: [*tests, *helpers, *doors, *work, *judge, *do, "!**/internal/{project,record,proof,board}/*"]}
        plan:       {deny: [pkg: sluice/internal/plan], files: [*tests, *helpers, *doors, *work, *judge, *do, "!**/internal/{project,record,proof,board,changelog}/*"]}
        pack:       {deny: [pkg: sluice/internal/pack], files: [*tests, *helpers, *doors, *work, *judge, *do, "!**/internal/{project,record,proof,board,changelog,plan}/*"]}
        spec:       {deny: [pkg: sluice/internal/spec$], files: [*tests, *helpers, *doors, *work, *judge, *do, "!**/internal/{project,record,proof,board,changelog,plan,pack}/*"]}
        risk:       {deny: [pkg: sluice/internal/risk], files: [*tests, *helpers, *doors, *work, *judge, *do, "!**/internal/{project,record,proof,board,changelog,plan,pack,spec}/*"]}
        # ground
        config:     {deny: [pkg: sluice/internal/config], files: [*tests, *helpers, *doors, *work, *judge, *do, &know "!**/internal/{project,record,unwanted,proof,board,changelog,plan,pack,spec,risk}/*"]}
        stack:      {deny: [pkg: sluice/internal/stack], files: [*tests, *helpers, *doors, *work, *judge, *do, *know, "!**/internal/config/*", &stacks "!**/internal/stack/**"]}
        git:        {deny: [pkg: sluice/internal/git], files: [*tests, *helpers, *doors, *work, *judge, *do, *know, "!**/internal/config/*"]}
        proc:       {deny: [pkg: sluice/internal/proc], files: [*tests, *helpers, *doors, *work, *judge, *do, *know, "!**/internal/{config,git}/*"]}
        sandbox:    {deny: [pkg: sluice/internal/sandbox], files: [*tests, *helpers, *doors, *work, *judge, *do, *know, "!**/internal/{config,git,proc}/*"]}
        shell:      {deny: [pkg: sluice/internal/shell], files: [*tests, *helpers, *doors, *work, *judge, *do, *know, *stacks, "!**/internal/{config,git,proc,sandbox}/*"]}
        secret:     {deny: [pkg: sluice/internal/secret], files: [*tests, *helpers, *doors, *work, *judge, *do, *know, "!**/internal/{config,git,proc,sandbox}/*"]}
        document:   {deny: [pkg: sluice/internal/document], files: [*tests, *helpers, *doors, *work, *judge, *do, *know, "!**/internal/{config,git,proc,sandbox}/*"]}
        testreport: {deny: [pkg: sluice/internal/testreport], files: [*tests, *helpers, *doors, *work, *judge, *do, *know, *stacks, "!**/internal/{config,git,proc,sandbox,document}/*"]}
        diagram:    {deny: [pkg: sluice/internal/diagram], files: [*tests, *helpers, *doors, *work, *judge, *do, *know, "!**/internal/{config,git,proc,sandbox,document,testreport}/*"]}
        finding:    {deny: [pkg: sluice/internal/finding], files: [*tests, *helpers, *doors, *work, *judge, *do, *know, *stacks, "!**/internal/{config,git,proc,sandbox,document,testreport,diagram}/*"]}

formatters:
  enable: [gofumpt]
  settings:
    gofumpt: {module-path: sluice}

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
