// SPDX-License-Identifier: Apache-2.0
import { Button, Group, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { describeError } from "../api/errors";
import type { CampaignDetail } from "../api/generated";
import { Form } from "../ui/Form";
import classes from "./coverage.module.css";
import { coverageQueries } from "./queries";
import { Status, TemplateName } from "./Status";

type Props = { campaign: CampaignDetail; example: string | undefined };

/** The answer follows the campaign, as the grid does. */
export function RequestField({ campaign, example = "" }: Props) {
  const [typed, setTyped] = useState<string>();
  const [asked, setAsked] = useState("");
  const text = typed ?? example;
  const isAsked = asked !== "" && asked === text;
  const query = useQuery({ ...coverageQueries.request(campaign.id, asked), enabled: isAsked });
  const answer = isAsked ? query.data : undefined;
  return (
    <div className={classes.asking}>
      <Form onSubmit={() => setAsked(text)}>
        <Group gap={8} align="flex-start" wrap="nowrap">
          <TextInput
            flex="0 1 420px"
            label="Is this request covered?"
            spellCheck={false}
            value={text}
            error={isAsked && query.error && describeError(query.error).message}
            onChange={({ target }) => setTyped(target.value)}
          />
          <Button type="submit" variant="default" mt={22}>
            Ask
          </Button>
        </Group>
      </Form>
      <div aria-live="polite">
        {answer && (
          <div className={classes.answer} data-state={answer.state}>
            <Status status={answer} place={[]} campaign={campaign} />
            {answer.reason} {answer.template && <TemplateName template={answer.template} />}
          </div>
        )}
      </div>
    </div>
  );
}
