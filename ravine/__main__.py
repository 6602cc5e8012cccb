from ravine.cli import main

raise SystemExit(main())
