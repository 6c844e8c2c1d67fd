import sys

from robo_memory.cli.main import main

sys.exit(main())
