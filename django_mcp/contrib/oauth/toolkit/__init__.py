"""django-oauth-toolkit as the authorization server. Nothing else imports the toolkit."""
