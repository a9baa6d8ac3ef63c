from wordguess.cli.main import main

main()
