print("printed by the models", flush=True)
