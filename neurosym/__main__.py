from neurosym.cli.main import main

raise SystemExit(main())
