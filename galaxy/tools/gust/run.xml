<tool id="gust_run" name="GUST run" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>to find a cohort's oncogenes and tumour suppressors</description>
    <macros>
        <import>macros.xml</import>
        <xml name="by_group" tokens="name,file,format,label,when">
            <collection name="@NAME@_by_group" type="list" label="${tool.name} on ${on_string}: @LABEL@ by group">
                <discover_datasets pattern="(?P&lt;designation&gt;[^/]+)/@FILE@$" directory="out" recurse="true" match_relative_path="true" format="@FORMAT@"/>
                <filter>group_by and @WHEN@</filter>
            </collection>
        </xml>
        <xml name="result_table" tokens="name,label,columns,when">
            <expand macro="table" name="@NAME@" label="@LABEL@" columns="@COLUMNS@">
                <filter>not group_by and @WHEN@</filter>
            </expand>
            <expand macro="by_group" name="@NAME@" file="@NAME@.tsv" format="tabular" label="@LABEL@" when="@WHEN@"/>
        </xml>
        <xml name="result_file" tokens="name,file,format,label,when">
            <expand macro="file" name="@NAME@" file="@FILE@" format="@FORMAT@" label="@LABEL@">
                <filter>not group_by and @WHEN@</filter>
            </expand>
            <expand macro="by_group" name="@NAME@" file="@FILE@" format="@FORMAT@" label="@LABEL@" when="@WHEN@"/>
        </xml>
    </macros>
    <expand macro="requirements"/>
    <version_command>gust-run --version</version_command>
    <command detect_errors="exit_code"><![CDATA[
        @CHECK_REFERENCE@
        @STAGE_CALLS@
        gust-run
            @CALLS@
            #if $group_by
                --group-by '$group_by'
            #end if
            @MODEL@
            $transfer
            @TRACKING@
            @CONSERVATION@
            @CALL_OPTIONS@
            $no_report
            @THREADS@
            --out out
    ]]></command>
    <expand macro="call_files"/>
    <inputs>
        <expand macro="calls">
            <param argument="--group-by" type="text" optional="true" label="Analyse each group of this column as its own cohort" help="A column of the sample sheet, such as strain. Each group's outputs are then in collections, beside one table and one report of all groups.">
                <expand macro="plain_text"/>
            </param>
        </expand>
        <expand macro="call_options"/>
        <expand macro="model_or_bundled"/>
        <param argument="--transfer" type="boolean" truevalue="--transfer" falsevalue="" checked="false" label="Make a mouse model for this cohort" help="As GUST transfer does. With an atlas, the forest stays as it is. Without one it is adapted, which needs a hundred well-mutated genes."/>
        <expand macro="tracking"/>
        <expand macro="conservation"/>
        <param argument="--no-report" type="boolean" truevalue="--no-report" falsevalue="" checked="false" label="Skip the report and its figures"/>
        <param name="outputs" type="select" display="checkboxes" multiple="true" optional="true" label="Further outputs">
            <option value="interpretation" selected="true">The drivers by mutation and by tumour, and their tests against the sample sheet and one another</option>
            <option value="checks" selected="true">The calls set aside, the recurrent variants, the tumours and the summary</option>
            <option value="cohort">The mutations and sites, which GUST compare cohorts needs</option>
            <option value="features">The selection and the features, for training or an atlas</option>
            <option value="rule">The 20/20 rule beside the calls</option>
        </param>
    </inputs>
    <outputs>
        <expand macro="result_table" name="genes" label="genes" columns="@GENES_COLUMNS@" when="True"/>
        <expand macro="table" name="combined" label="drivers of all groups" columns="@COMBINED_COLUMNS@">
            <filter>group_by</filter>
        </expand>
        <!-- A grouped run writes the report and the associations for each group, and for all together. -->
        <expand macro="file" name="report" file="report.html" format="html" label="report">
            <filter>not no_report</filter>
        </expand>
        <expand macro="by_group" name="report" file="report.html" format="html" label="report" when="not no_report"/>
        <expand macro="result_file" name="figures_pdf" file="figures.pdf" format="pdf" label="figures as PDF" when="not no_report"/>
        <expand macro="files" name="figures" suffix="png" format="png" label="figures" folder="out/figures">
            <filter>not no_report and not group_by</filter>
        </expand>
        <expand macro="result_table" name="driver_mutations" label="driver mutations" columns="@DRIVER_MUTATIONS_COLUMNS@" when="'interpretation' in (outputs or [])"/>
        <expand macro="result_table" name="tumour_drivers" label="drivers by tumour" columns="@TUMOUR_DRIVERS_COLUMNS@" when="'interpretation' in (outputs or [])"/>
        <expand macro="table" name="associations" label="drivers against the sample sheet" columns="@ASSOCIATIONS_COLUMNS@">
            <filter>'interpretation' in (outputs or [])</filter>
        </expand>
        <expand macro="by_group" name="associations" file="associations.tsv" format="tabular" label="drivers against the sample sheet" when="'interpretation' in (outputs or [])"/>
        <expand macro="result_table" name="pairs" label="pairs of drivers" columns="@PAIRS_COLUMNS@" when="'interpretation' in (outputs or [])"/>
        <expand macro="result_table" name="set_aside" label="calls set aside" columns="@SET_ASIDE_COLUMNS@" when="'checks' in (outputs or [])"/>
        <expand macro="result_table" name="recurrent" label="recurrent variants" columns="@RECURRENT_COLUMNS@" when="'checks' in (outputs or [])"/>
        <expand macro="result_table" name="tumours" label="tumours" columns="@TUMOURS_COLUMNS@" when="'checks' in (outputs or [])"/>
        <expand macro="result_file" name="summary" file="summary.json" format="json" label="summary" when="'checks' in (outputs or [])"/>
        <expand macro="result_table" name="mutations" label="mutations" columns="@MUTATIONS_COLUMNS@" when="'cohort' in (outputs or [])"/>
        <expand macro="result_table" name="sites" label="sites" columns="@SITES_COLUMNS@" when="'cohort' in (outputs or [])"/>
        <expand macro="result_table" name="selection" label="selection" columns="@SELECTION_COLUMNS@" when="'features' in (outputs or [])"/>
        <expand macro="result_table" name="features" label="features" columns="@FEATURES_COLUMNS@" when="'features' in (outputs or [])"/>
        <expand macro="result_table" name="rule_20_20" label="20/20 rule by gene" columns="@RULE_20_20_COLUMNS@" when="'rule' in (outputs or [])"/>
        <expand macro="result_table" name="agreement_20_20" label="agreement with the 20/20 rule" columns="@AGREEMENT_20_20_COLUMNS@" when="'rule' in (outputs or [])"/>
        <expand macro="result_file" name="model_file" file="transfer/model.skops" format="zip" label="mouse model" when="transfer"/>
    </outputs>
    <tests>
        <test expect_num_outputs="12">
            <param name="inputs" value="cohort.maf.gz" ftype="tabular.gz"/>
            <section name="reference">
                <param name="installed" value="simulated"/>
            </section>
            <output name="genes">
                <expand macro="has_the_drivers"/>
            </output>
            <expand macro="output_has" name="report" pattern="ONC1"/>
            <expand macro="output_has" name="tumours" pattern="\nsimulated_0001\t"/>
            <expand macro="output_has" name="driver_mutations" pattern="\tONC1\tp\."/>
            <expand macro="output_has" name="tumour_drivers" pattern="ONC1 p\."/>
            <expand macro="output_has" name="pairs" pattern="ONC1\t"/>
            <output name="figures_pdf" ftype="pdf">
                <assert_contents>
                    <has_size min="5000"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="8">
            <param name="inputs" value="cohort.maf" ftype="tabular"/>
            <section name="reference">
                <param name="installed" value="simulated"/>
            </section>
            <conditional name="model">
                <param name="source" value="history"/>
                <param name="file" value="model.skops" ftype="zip"/>
            </conditional>
            <param name="transfer" value="true"/>
            <param name="no_tracking" value="true"/>
            <param name="conservation" value="rates.tsv" ftype="tabular"/>
            <param name="no_report" value="true"/>
            <param name="outputs" value="cohort,features,rule"/>
            <output name="genes">
                <expand macro="has_the_drivers"/>
            </output>
            <expand macro="output_has" name="rule_20_20" pattern="\nONC1\t"/>
            <expand macro="is_model"/>
        </test>
        <test expect_num_outputs="12">
            <param name="inputs" value="cohort.maf" ftype="tabular"/>
            <section name="reference">
                <param name="installed" value="simulated"/>
            </section>
            <param name="samples" value="strains.csv" ftype="csv"/>
            <param name="group_by" value="strain"/>
            <param name="outputs" value="interpretation,cohort"/>
            <expand macro="output_has" name="combined" pattern="\nONC1\t\S+\tC57BL_6J\tOG\t"/>
            <expand macro="output_has" name="associations" pattern="\nstrain\tONC1\t"/>
            <expand macro="output_has" name="report" pattern="C57BL_6J"/>
            <output_collection name="driver_mutations_by_group" type="list" count="2">
                <expand macro="element_has" name="FVB" pattern="\tONC1\tp\."/>
            </output_collection>
            <output_collection name="genes_by_group" type="list" count="2">
                <expand macro="element_has" name="C57BL_6J" pattern="\nONC1\t\S+\t\S*\tOG\t"/>
                <expand macro="element_has" name="FVB" pattern="\nONC1\t"/>
            </output_collection>
            <output_collection name="report_by_group" type="list" count="2">
                <expand macro="element_has" name="FVB" pattern="ONC1"/>
            </output_collection>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

GUST (Genes Under Selection in Tumours) finds the genes that drive a cohort of tumours, and tells
oncogenes from tumour suppressors. It asks whether each gene has more protein-altering mutations than
chance would give, and whether they gather at hotspots or break the protein. It works in any species.

This tool runs every step, from mutation calls to a gene table, each tumour's driver mutations and a
report. If Galaxy shows the report as raw text, download it: it opens in any browser, offline.

@INPUT_HELP@

@GENES_INTRODUCTION@

**Columns of the gene table**

@GENES_HELP@

**Columns of the drivers of all groups**

@COMBINED_HELP@

The other tables are described in the help of the single steps: *GUST annotate*, *GUST estimate
selection*, *GUST featurize*, *GUST interpret* and *GUST compare with 20/20*.
    ]]></help>
    <expand macro="citations"/>
</tool>
