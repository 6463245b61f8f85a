interactions:
- request:
    body: '{"model": "recorded", "stream": false, "messages": [{"role": "system",
      "content": "You review code."}, {"role": "system", "content": "\nAlways respond
      with a JSON object that''s compatible with this schema:\n\n{\"properties\":
      {\"safe\": {\"enum\": [\"no\", \"yes\"]}, \"reasons\": {\"items\": {\"properties\":
      {\"text\": {\"maxLength\": 80, \"type\": \"string\"}}, \"required\": [\"text\"],
      \"type\": \"object\", \"additionalProperties\": false}, \"maxItems\": 1, \"type\":
      \"array\"}}, \"required\": [\"safe\", \"reasons\"], \"type\": \"object\", \"additionalProperties\":
      false, \"title\": \"Verdict\"}\n\nDon''t include any text or Markdown fencing
      before or after.\n"}, {"role": "user", "content": "Is Math.random() safe for
      a password reset token?"}], "max_tokens": 80, "response_format": {"type": "json_schema",
      "json_schema": {"name": "Verdict", "schema": {"properties": {"safe": {"enum":
      ["no", "yes"]}, "reasons": {"items": {"properties": {"text": {"maxLength": 80,
      "type": "string"}}, "required": ["text"], "type": "object", "additionalProperties":
      false}, "maxItems": 1, "type": "array"}}, "required": ["safe", "reasons"], "type":
      "object", "additionalProperties": false}, "strict": true}}}'
    headers:
      recorded-against:
      - SmolLM2-1.7B-Instruct Q8_0 on llama.cpp
    method: POST
    uri: http://model/v1/chat/completions
  response:
    body:
      string: '{"id": "chatcmpl-2qhgypc8RtU2N4YkIniG5h9xyqDfs5lx", "object": "chat.completion",
        "created": 1798883591, "choices": [{"finish_reason": "stop", "index": 0, "message":
        {"role": "assistant", "content": "{\n  \"safe\": \"yes\",\n  \"reasons\":
        [\n    {\n      \"text\": \"Math.random() generates a cryptographically secure
        pseudo-random number, making\"\n    }\n  ]\n}"}}], "usage": {"completion_tokens":
        44, "prompt_tokens": 172, "total_tokens": 216, "prompt_tokens_details": {"cached_tokens":
        0}}, "model": "recorded"}'
    headers: {}
    status:
      code: 200
      message: OK
version: 1
