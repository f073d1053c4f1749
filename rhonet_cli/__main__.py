from rhonet_cli.main import main

main()
